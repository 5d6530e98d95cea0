package config_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/verify/verify/pkg/config"
)

func ExampleLoad() {
	_, err := config.Load(context.Background(), config.Options{File: "-", Stdin: strings.NewReader(`apiVersion: verify/v1
verify:
  - {name: smoke, container: {image: busybox}, retrys: 1}
`)})
	fmt.Println(strings.SplitN(err.Error(), "\n", 2)[0])
	// Output: <stdin>:3:48: unknown key "retrys" in an item of verify; did you mean "retries"?
}
