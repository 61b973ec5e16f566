// The WZ factorization, with each row's weights and its update in one loop.
//=wz_basic_%(layout)s_%(schedule)s_%(vector)s
//?void %s(int n, REAL *a, REAL *w)
//:layout    col COLUMNS    row ROWS
//:schedule  static static  guided guided \
             d1 dynamic,1   d10 dynamic,10
//:vector    plain _        simd #pragma_omp_simd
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
            %(vector)s
            for (int j = top + 1; j < bottom; j++)
                A(i, j) -= W(i, top) * A(top, j) + W(i, bottom) * A(bottom, j);
        }
    }
}
