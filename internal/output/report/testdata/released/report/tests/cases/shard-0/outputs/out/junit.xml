<testsuite name="cart"><testcase name="add"/></testsuite>
