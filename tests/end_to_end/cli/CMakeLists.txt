rollscope_test(cli_tests NEEDS rollscope)
