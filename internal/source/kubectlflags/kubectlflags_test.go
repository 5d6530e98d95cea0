package kubectlflags

import (
	"fmt"
	"strings"
	"testing"
)

func TestForApply(t *testing.T) {
	for words, want := range map[string]string{
		"--server-side --force-conflicts -v=2 --wait=true --field-manager me --overwrite": "{  <nil> false false}",
		"-n shop --context=prod":               "{shop prod <nil> false false}",
		"-nshop --namespace=later":             "{later  <nil> false false}",
		"-l app=shop --force --grace-period=0": "{  app=shop true false}",
		"--validate=false":                     "{  <nil> false true}",
		"--validate=warn":                      "{  <nil> false true}",
		"--validate=ignore --validate":         "{  <nil> false false}",
		"--validate=strict --dry-run=none":     "{  <nil> false false}",
		"--validate=perhaps":                   "it is strict, warn or ignore",
		"--prune -l app=shop":                  "only false is supported",
		"--dry-run=client":                     "only none or false is supported",
		"--dry-run":                            "only none or false is supported",
		"--overwrite=false":                    "only true is supported",
		"--kubeconfig=other":                   "give it to verify itself",
		"-f more.yaml":                         "kubectl's -f is not supported",
		"--all":                                "kubectl's --all is not supported",
		"--namespace":                          "needs an argument",
		"shop":                                 `"shop" is no flag`,
	} {
		flags, err := ForApply(strings.Fields(words))
		got := fmt.Sprint(flags)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", words, got, want)
		}
	}
}

func TestCheckDelete(t *testing.T) {
	for words, isAccepted := range map[string]bool{
		"--grace-period=1 --force --now --cascade=foreground -n shop": true,
		"--cascade=orphan": false,
		"-l app=shop":      false,
		"--all":            false,
	} {
		if err := CheckDelete(strings.Fields(words)); (err == nil) != isAccepted {
			t.Errorf("%s gives %v", words, err)
		}
	}
}
