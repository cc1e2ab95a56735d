rollscope_test(races_test LINKS rs_races)
