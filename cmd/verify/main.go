// Command verify runs a pipeline's tests, says what happened and why, and leaves nothing behind.
package main

import "github.com/verify/verify/internal/cli"

func main() { cli.Main() }
