rollscope_test(pm4_tests LINKS rs_pm4)
