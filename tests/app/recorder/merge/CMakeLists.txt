rollscope_test(merge_test LINKS rs_merge)
