// Package skaffold holds tests in which Skaffold's own parser is the oracle for ours.
package skaffold
