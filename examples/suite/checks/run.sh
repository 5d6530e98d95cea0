# Checks this shard's part of the numbers, and writes a JUnit file that verify merges into its report.
set -e
echo '<testsuite name="squares">' >/out/junit.xml
for n in $(seq "$SHARD_INDEX" "$SHARD_TOTAL" 9); do
  test $((n * n)) -ge "$n"
  echo "checked $n"
  echo "<testcase name=\"square of $n\"/>" >>/out/junit.xml
done
echo '</testsuite>' >>/out/junit.xml
