// Package integration runs the real binary against a real cluster, each test in
// a namespace of its own. Its tests have the build tag "integration"; run them
// with `make test-integration`.
package integration
