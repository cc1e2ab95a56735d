<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rollscope-capture">
    <comment>Rollscope capture</comment>
    <icon name="rollscope"/>
    <glob pattern="*.rscap"/>
    <magic><match type="string" offset="0" value="\x89RSCAP\r\n"/></magic>
  </mime-type>
  <mime-type type="application/x-amd-pm4">
    <comment>AMD command stream</comment>
    <glob pattern="*.pm4"/>
    <glob pattern="*.pm4.zst"/>
  </mime-type>
  <mime-type type="application/x-amd-rgp">
    <comment>Radeon GPU Profiler capture</comment>
    <glob pattern="*.rgp"/>
    <magic><match type="string" offset="0" value="B00P"/></magic>
  </mime-type>
  <mime-type type="application/x-amd-thread-trace">
    <comment>AMD thread trace</comment>
    <glob pattern="*.att"/>
  </mime-type>
</mime-info>
