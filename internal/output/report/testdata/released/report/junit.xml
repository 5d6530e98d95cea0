<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by verify. -->
<testsuites name="verify" tests="7" failures="1" errors="1" skipped="1" time="18.224" timestamp="2026-12-25T19:39:15">
  <testsuite name="verify" tests="5" failures="1" errors="1" skipped="1" time="18.224" timestamp="2026-12-25T19:39:15">
    <testcase name="cases" classname="verify" time="10.753">
      <system-out><![CDATA[--- shard 0: passed ---
done
--- shard 1: passed ---
done
]]></system-out>
    </testcase>
    <testcase name="fails" classname="verify" time="11.202">
      <failure message="container &#34;fails&#34; exited with code 1" type="exit-code"><![CDATA[container "fails" exited with code 1

Exit code: 1

Last lines:
41 is not 42

Fix:
Read the test's output for the cause.]]></failure>
      <system-out><![CDATA[41 is not 42
]]></system-out>
    </testcase>
    <testcase name="flaky" classname="verify" time="0.072">
      <flakyFailure message="attempt 1: the command exited with code 1" type="exit-code">
        <stackTrace><![CDATA[the command exited with code 1

Exit code: 1

Fix:
Read the test's output for the cause.]]></stackTrace>
      </flakyFailure>
    </testcase>
    <testcase name="skipped" classname="verify" time="0.000">
      <skipped message="needs &#34;fails&#34;, which did not pass"></skipped>
    </testcase>
    <testcase name="no-image" classname="verify" time="5.051">
      <error message="cannot pull image &#34;localhost:5000/library/busybox:nope&#34; for container &#34;no-image&#34;: no such tag or repository" type="image-not-found"><![CDATA[cannot pull image "localhost:5000/library/busybox:nope" for container "no-image": no such tag or repository

Evidence:
rpc error: code = NotFound desc = failed to pull and unpack image "localhost:5000/library/busybox:nope": failed to resolve reference "localhost:5000/library/busybox:nope": localhost:5000/library/busybox:nope: not found

Fix:
Correct the image's name and tag, or push it first.]]></error>
    </testcase>
  </testsuite>
  <testsuite name="cases (shard 0) / cart" tests="1" failures="0" errors="0" skipped="0" time="0.000" timestamp="2026-12-25T19:39:15">
    <testcase name="add" classname="cart" time="0.000"></testcase>
  </testsuite>
  <testsuite name="cases (shard 1) / cart" tests="1" failures="0" errors="0" skipped="0" time="0.000" timestamp="2026-12-25T19:39:15">
    <testcase name="add" classname="cart" time="0.000"></testcase>
  </testsuite>
</testsuites>
