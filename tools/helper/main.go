// Command helper writes the compressed helper for each architecture into a folder, where a verify beside it finds them.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/verify/verify/internal/cluster/helper"
)

func main() {
	out := flag.String("out", "bin", "the folder to write to")
	architectures := flag.String("architectures", strings.Join(helper.Architectures, " "), "the architectures, separated by spaces")
	flag.Parse()
	for _, architecture := range strings.Fields(*architectures) {
		if err := write(*out, architecture); err != nil {
			log.Fatal(err)
		}
	}
}

// write also removes those of other versions.
func write(folder, architecture string) error {
	path := filepath.Join(folder, helper.FileName(architecture))
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	others, _ := filepath.Glob(filepath.Join(folder, "verify-helper-*-"+architecture+".gz")) // the pattern is sound
	for _, other := range others {
		if err := os.Remove(other); err != nil {
			return err
		}
	}
	packed, err := helper.Compile(context.Background(), architecture)
	if err != nil {
		return err
	}
	return os.WriteFile(path, packed, 0o644) //nolint:gosec // it is for everyone
}
