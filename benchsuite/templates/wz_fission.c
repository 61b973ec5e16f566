// The WZ factorization with fission: all weights first, so that the update's two loops can trade places.
//=wz_fission_%(outer)s%(inner)s_%(layout)s_\
   %(schedule)s_%(vector)s
//?void %s(int n, REAL *a, REAL *w)
//:outer     i i            j j
//:inner     i i            j j
//:layout    col COLUMNS    row ROWS
//:schedule  static static  d10 dynamic,10
//:vector    plain _        simd #pragma_omp_simd
//+wz_fission_ij
//+wz_fission_ji
#include <stddef.h>
#define COLUMNS(i, j) ((size_t)(j) * n + (i))
#define ROWS(i, j) ((size_t)(i) * n + (j))
#define A(i, j) a[%(layout)s(i, j)]
#define W(i, j) w[%(layout)s(i, j)]
{
    for (int top = 0, bottom = n - 1; top + 1 < bottom; top++, bottom--) {
        REAL determinant = A(top, top) * A(bottom, bottom) - A(top, bottom) * A(bottom, top);
        #pragma omp parallel for schedule(%(schedule)s)
        for (int i = top + 1; i < bottom; i++) {
            W(i, top) = (A(i, top) * A(bottom, bottom) - A(i, bottom) * A(bottom, top)) / determinant;
            W(i, bottom) = (A(i, bottom) * A(top, top) - A(i, top) * A(top, bottom)) / determinant;
        }
        #pragma omp parallel for schedule(%(schedule)s)
        for (int %(outer)s = top + 1; %(outer)s < bottom; %(outer)s++) {
            %(vector)s
            for (int %(inner)s = top + 1; %(inner)s < bottom; %(inner)s++)
                A(i, j) -= W(i, top) * A(top, j) + W(i, bottom) * A(bottom, j);
        }
    }
}
