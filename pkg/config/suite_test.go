package config

import "testing"

func TestSlipsInUses(t *testing.T) {
	for uses, want := range map[string]string{
		"[]":                     "names no part",
		"[cart]":                 "not of the form KIND/NAME",
		"[deployment/]":          "not of the form KIND/NAME",
		"[/cart]":                "not of the form KIND/NAME",
		"[shop/deployment/cart]": "not of the form KIND/NAME",
		"['deployment/*']":       "not of the form KIND/NAME",
		"['pod/{{.NAME}}']":      "not of the form KIND/NAME",
	} {
		_, err := configWith("verify: [{name: t, host: {command: [a]}, uses: "+uses+"}]").load(t, Options{})
		wantError(t, err, want)
	}
}

func TestUsesMayComeFromTheDefaults(t *testing.T) {
	tests := configWith(`
defaults: {host: {command: [a]}, uses: [deployment/cart]}
verify: [{name: inherits}, {name: whole, uses: null}]`).mustLoad(t, Options{}).Tests

	equal(t, "inherited", tests[0].Uses, []string{"deployment/cart"})
	equal(t, "removed", len(tests[1].Uses), 0)
}
