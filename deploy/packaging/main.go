// Command packaging makes the archive that deploys nodetend with no toolchain. make dist runs it in the checkout.
package main

import (
	"flag"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	release := flag.String("release", "", "the value of the stack's output Release")
	built := flag.String("built", "dist", "the `folder` that holds function-NAME/bootstrap for each function")
	output := flag.String("o", "dist/"+folder+".zip", "the `file` to write")
	flag.Parse()

	if err := run(*release, *built, *output); err != nil {
		log.Fatal("packaging: ", err)
	}
}

func run(release, built, output string) error {
	files, err := collect(os.DirFS("."), os.DirFS(built), release)
	if err != nil {
		return err
	}
	archive, err := zipped(files, folder, 0o644)
	if err != nil {
		return err
	}
	return os.WriteFile(output, archive, 0o644) //nolint:gosec // The archive is made to be published.
}
