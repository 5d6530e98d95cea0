<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by verify. -->
<testsuites name="verify" tests="7" failures="2" errors="2" skipped="1" time="60.000" timestamp="2026-03-04T05:06:00">
  <testsuite name="verify" tests="4" failures="1" errors="1" skipped="1" time="60.000" timestamp="2026-03-04T05:06:00">
    <testcase name="checkout" classname="verify" time="46.000">
      <failure message="container &#34;main&#34; exited with code 1" type="exit-code"><![CDATA[container "main" exited with code 1

Exit code: 1

Last lines:
FAIL test_total
1 failed, 1 passed]]></failure>
      <system-out><![CDATA[--- shard 0: passed ---
collecting
--- shard 1: failed ---
collecting
FAIL test_total
1 failed, 1 passed
]]></system-out>
    </testcase>
    <testcase name="login" classname="verify" time="17.000">
      <flakyFailure message="attempt 1: container &#34;main&#34; exited with code 1" type="exit-code">
        <stackTrace><![CDATA[container "main" exited with code 1

Exit code: 1

Last lines:
FAIL test_total
1 failed, 1 passed]]></stackTrace>
        <system-out><![CDATA[collecting
FAIL test_total
1 failed, 1 passed
]]></system-out>
      </flakyFailure>
      <system-out><![CDATA[--- attempt 2: passed ---
collecting
]]></system-out>
    </testcase>
    <testcase name="load" classname="verify" time="10.000">
      <error message="the image registry.example/load:v3 does not exist" type="image-not-found"><![CDATA[the image registry.example/load:v3 does not exist

Evidence:
manifest unknown

Fix:
Check the image's name and tag.]]></error>
      <system-out><![CDATA[collecting
]]></system-out>
    </testcase>
    <testcase name="after load" classname="verify" time="0.000">
      <skipped message="needs &#34;load&#34;, which did not pass"></skipped>
    </testcase>
  </testsuite>
  <testsuite name="verify.run" tests="1" failures="0" errors="1" skipped="0" time="0.000" timestamp="2026-03-04T05:06:00">
    <testcase name="deploy shop: clean-up of Namespace shop" classname="verify.run" time="0.000">
      <error message="timed out" type="leftover"><![CDATA[timed out

Remove it with:
kubectl delete namespace shop]]></error>
    </testcase>
  </testsuite>
  <testsuite name="checkout (shard 1) / cart" tests="2" failures="1" errors="0" skipped="0" time="2.500" timestamp="2026-03-04T05:06:00">
    <testcase name="test_add" classname="cart" time="0.500"></testcase>
    <testcase name="test_total" classname="cart" time="2.000">
      <failure message="41 != 42" type="AssertionError"><![CDATA[cart.py:7]]></failure>
    </testcase>
  </testsuite>
</testsuites>
