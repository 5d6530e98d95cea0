package deploy

import "testing"

func TestWhichNamesAreVersionsOfAGeneratedObject(t *testing.T) {
	for other, want := range map[string]bool{
		"shop-g2h4k5m6t7":    true,
		"shop-8mbdf7882g":    false,
		"shop":               false,
		"shop-production":    false,
		"shop-db-g2h4k5m6t7": false,
	} {
		if got := isOtherVersion("shop-8mbdf7882g", other); got != want {
			t.Errorf("%s: got %t", other, got)
		}
	}
}
