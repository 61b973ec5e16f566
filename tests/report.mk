TAP_TESTS += $(srcdir)/tests/report/page.py
