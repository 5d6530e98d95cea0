package image

import (
	"strings"
	"testing"
)

var digest = "@sha256:" + strings.Repeat("a", 64)

func TestCanonical(t *testing.T) {
	for text, want := range map[string]string{
		"shop":                         "docker.io/library/shop",
		"shop:1" + digest:              "docker.io/library/shop",
		"library/shop":                 "docker.io/library/shop",
		"docker.io/shop":               "docker.io/library/shop",
		"index.docker.io/library/shop": "docker.io/library/shop",
		"acme/shop:1":                  "docker.io/acme/shop",
		"localhost/shop":               "localhost/shop",
		"localhost:5000/shop:1":        "localhost:5000/shop",
		"ko://example.com/Shop":        "ko://example.com/Shop",
		"no image":                     "no image",
		"":                             "",
	} {
		if got := Canonical(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestLookup(t *testing.T) {
	images := map[string]string{"shop": "short", "docker.io/acme/cart": "long", "db:16": "tagged", "a": "first", "library/a": "second"}
	for name, want := range map[string]string{
		"docker.io/library/shop": "short",
		"acme/cart":              "long",
		"docker.io/db:16":        "tagged",
		"library/a":              "second",
		"docker.io/a":            "first",
		"shop:1":                 "",
		"db":                     "",
		"ghcr.io/acme/cart":      "",
	} {
		if got := Lookup(images, name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}

func TestASuppliedImageNeedsAValidName(t *testing.T) {
	for name, isValid := range map[string]bool{
		"shop": true, "ghcr.io/acme/shop": true, "ko://example.com/Shop": true, "APP_IMAGE": true,
		" shop ": false, "shop\u200b": false, "a b": false, "ko://": false, "": false,
	} {
		_, flagErr := ParseFlag(name + "=shop:1")
		_, fileErr := ReadBuilds(t.Context(), "-", strings.NewReader(`{"builds": [{"imageName": "`+name+`", "tag": "shop:1"}]}`))
		if (flagErr == nil) != isValid || (fileErr == nil) != isValid {
			t.Errorf("%q gives %v as a flag, and %v in a file", name, flagErr, fileErr)
		}
	}
}
