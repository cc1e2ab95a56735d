rollscope_test(browse_tests LINKS rs_browse rs_load)
