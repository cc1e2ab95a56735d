rollscope_test(markers_test LINKS rs_markers)
