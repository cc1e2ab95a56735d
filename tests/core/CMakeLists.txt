rollscope_subfolders()
