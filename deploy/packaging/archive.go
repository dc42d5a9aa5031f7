package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/version"
)

// folder is the one that the archive unpacks into.
const folder = "nodetend-stack"

// deploy is the checkout's folder whose files go to the top of the archive.
const deploy = "deploy/"

// copied are the patterns of the checkout's files that go into the archive.
var copied = []string{
	"*.yaml", "samconfig.toml", "statemachine/*.json", "kubernetes/*.yaml", "terraform/*/*.tf",
	deploy + "*.yaml", deploy + "stacksets/*.yaml",
}

var (
	releaseName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._+/-]*$`)
	// builtTemplate is where samconfig.toml has sam build leave a template other than the main one.
	builtTemplate = regexp.MustCompile(`\.aws-sam/([\w-]+)/template\.yaml`)
)

// An archive is being filled from a checkout, and from a folder of built functions.
type archive struct {
	checkout, built fs.FS
	files           map[string][]byte
	// zips are the paths of the functions that have been added, by their names.
	zips map[string]string
}

// collect returns the archive's files, by their paths.
func collect(checkout, built fs.FS, release string) (map[string][]byte, error) {
	if !releaseName.MatchString(release) || release == version.Checkout {
		return nil, fmt.Errorf("the release is %q: expected a tag such as v1.2.0", release)
	}
	a := &archive{checkout: checkout, built: built, files: map[string][]byte{}, zips: map[string]string{}}
	for _, pattern := range copied {
		if err := a.copy(pattern); err != nil {
			return nil, err
		}
	}
	config := builtTemplate.ReplaceAll(a.files["samconfig.toml"], []byte("$1.yaml"))
	a.files["samconfig.toml"] = bytes.ReplaceAll(config, []byte(`"`+deploy), []byte(`"`))

	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		if isTemplate, _ := path.Match("*.yaml", name); isTemplate {
			if err := a.deriveTemplates(name, release); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return a.files, nil
}

func (a *archive) copy(pattern string) error {
	names, err := fs.Glob(a.checkout, pattern)
	if err != nil || len(names) == 0 {
		return fmt.Errorf("no file matches %s: run this at the top of a checkout", pattern)
	}
	for _, name := range names {
		text, err := fs.ReadFile(a.checkout, name)
		if err != nil {
			return err
		}
		a.files[strings.TrimPrefix(name, deploy)] = text
	}
	return nil
}

// deriveTemplates replaces a template that has functions with one for sam deploy, and adds one that reads them from S3.
func (a *archive) deriveTemplates(name, release string) error {
	t, err := parseTemplate(a.files[name])
	if err != nil || len(t.resources(functionType)) == 0 {
		return err
	}
	if err := t.setRelease(release); err != nil {
		return err
	}
	if err := t.useZips(a.addFunction); err != nil {
		return err
	}
	if a.files[name], err = t.encode(); err != nil {
		return err
	}
	if err := t.useBucket(a.checkout); err != nil {
		return err
	}
	a.files[path.Join("s3", name)], err = t.encode()
	return err
}

// addFunction zips a function, and returns its path. The path has a digest in it, since it is also the key in S3,
// and CloudFormation updates a function only if its key changes.
// https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-properties-lambda-function-code.html
func (a *archive) addFunction(name string) (string, error) {
	if file, added := a.zips[name]; added {
		return file, nil
	}
	binary, err := fs.ReadFile(a.built, "function-"+name+"/bootstrap")
	if err != nil {
		return "", fmt.Errorf("it has not been built: %w", err)
	}
	code, err := zipped(map[string][]byte{"bootstrap": binary}, "", 0o755)
	digest := sha256.Sum256(code)
	file := fmt.Sprintf("functions/%s-%x.zip", name, digest[:8])
	a.zips[name], a.files[file] = file, code
	return file, err
}

// zipped gives the same bytes for the same files, so that a release can be built again and compared.
func zipped(files map[string][]byte, dir string, mode fs.FileMode) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: path.Join(dir, name), Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(mode)
		file, err := w.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
