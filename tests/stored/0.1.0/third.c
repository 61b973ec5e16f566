//=f_%(how)s
//?REAL %s(int n)
//:how plain _ again n+=0
{
    %(how)s;
    return n / (REAL)3;
}
