package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/version"
)

// checkout is a copy in memory of the project's files that the archive is made from.
func checkout(t *testing.T) fstest.MapFS {
	t.Helper()
	project, files := os.DirFS("../.."), fstest.MapFS{}
	for _, pattern := range copied {
		names, err := fs.Glob(project, pattern)
		simtest.Must(t, err)
		for _, name := range names {
			data, err := fs.ReadFile(project, name)
			simtest.Must(t, err)
			files[name] = &fstest.MapFile{Data: data}
		}
	}
	return files
}

// built has each function's name in place of its binary.
func built(t *testing.T) fstest.MapFS {
	t.Helper()
	functions, err := os.ReadDir("../../functions")
	simtest.Must(t, err)
	files := fstest.MapFS{}
	for _, f := range functions {
		files["function-"+f.Name()+"/bootstrap"] = &fstest.MapFile{Data: []byte(f.Name())}
	}
	return files
}

func mustCollect(t *testing.T, checkout, built fs.FS, release string) map[string][]byte {
	t.Helper()
	files, err := collect(checkout, built, release)
	simtest.Must(t, err)
	return files
}

// values gives each value of a document by its path, with the tags on the way to it.
func values(t *testing.T, text []byte) map[string]string {
	t.Helper()
	var document yaml.Node
	simtest.Must(t, yaml.Unmarshal(text, &document))
	found := map[string]string{}
	var walk func(at, tags string, n *yaml.Node)
	walk = func(at, tags string, n *yaml.Node) {
		if n.Tag != "!!map" && n.Tag != "!!seq" && n.Tag != "!!str" {
			tags += n.Tag + " "
		}
		if len(n.Content) == 0 {
			found[at] = tags + n.Value
		}
		for i, child := range n.Content {
			if n.Kind == yaml.SequenceNode {
				walk(fmt.Sprint(at, "/", i), tags, child)
			} else if i%2 == 1 {
				walk(path.Join(at, n.Content[i-1].Value), tags, child)
			}
		}
	}
	walk("", "", document.Content[0])
	return found
}

// functionsOf returns the paths of the functions among a template's values.
func functionsOf(template map[string]string) (paths []string) {
	for at, value := range template {
		if value == functionType {
			paths = append(paths, path.Dir(at))
		}
	}
	return paths
}

func TestTemplatesChangeOnlyInTheirCodeAndRelease(t *testing.T) {
	t.Parallel()
	const release = "1234e56"
	project := checkout(t)
	files := mustCollect(t, project, built(t), release)
	others, err := fs.Glob(project, "deploy/*.yaml")
	simtest.Must(t, err)
	for _, source := range append(others, "template.yaml") {
		name := path.Base(source)
		want, got := values(t, project[source].Data), values(t, files[name])
		functions := functionsOf(want)
		if len(functions) == 0 {
			simtest.Equal(t, name, string(files[name]), string(project[source].Data))
			continue
		}
		simtest.Equal(t, name+"'s release in a checkout", want["Outputs/Release/Value"], version.Checkout)
		want["Outputs/Release/Value"] = release
		for _, f := range functions {
			code := f + "/Properties/CodeUri"
			// With any other, sam deploy in a checkout would upload the source.
			simtest.Equal(t, name+"'s "+code+" in a checkout", want[code], "run-sam-build-first")
			simtest.Equal(t, "the program of "+f, bootstrap(t, files[got[code]])+"function", strings.ToLower(path.Base(f)))
			want[code], want[f+"/Metadata/SkipBuild"] = got[code], "!!bool true"
			delete(want, f+"/Metadata/BuildMethod")
			delete(want, f+"/Metadata/ProjectRootDirectory")
		}
		simtest.Equal(t, name, got, want)
	}
}

// bootstrap returns the program in a function's zip, which must hold nothing else.
func bootstrap(t *testing.T, code []byte) string {
	t.Helper()
	z, err := zip.NewReader(bytes.NewReader(code), int64(len(code)))
	simtest.Must(t, err)
	simtest.Equal(t, "the number of files in a function", len(z.File), 1)
	simtest.Equal(t, "the program's mode", z.File[0].Mode(), 0o755)
	program, err := fs.ReadFile(z, "bootstrap")
	simtest.Must(t, err)
	return string(program)
}

func TestTheTemplateForS3NamesNoLocalFile(t *testing.T) {
	t.Parallel()
	files := mustCollect(t, checkout(t), built(t), "v1.2.0")
	want, got := values(t, files["template.yaml"]), values(t, files["s3/template.yaml"])
	for _, f := range functionsOf(want) {
		code := f + "/Properties/CodeUri"
		want[code+"/Key"] = want[code]
		want[code+"/Bucket/0"] = "!If HasCodeBucketPerRegion"
		want[code+"/Bucket/1"] = "!If !Sub ${CodeBucket}-${AWS::Region}"
		want[code+"/Bucket/2"] = "!If !Ref CodeBucket"
		delete(want, code)
	}
	const definition = "Resources/StateMachine/Properties/Definition"
	simtest.Equal(t, "the definition's file", string(files[want[definition+"Uri"]]), string(nodetend.Definition))
	delete(want, definition+"Uri")
	for at, value := range values(t, nodetend.Definition) {
		want[definition+"/"+at] = value
	}
	maps.Copy(want, values(t, []byte(bucketSections)))
	simtest.Equal(t, "the template", got, want)

	// https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/cloudformation-limits.html
	if size := len(files["s3/template.yaml"]); size > 1_000_000 {
		t.Errorf("the template has %d bytes, which is more than CloudFormation reads from S3", size)
	}
}

const anotherTemplate = `
Resources:
  DrainFunction: {Type: AWS::Serverless::Function, Properties: {CodeUri: run-sam-build-first}}
Outputs:
  Release: {Value: checkout}
`

func TestAnotherTemplateSharesTheFunctions(t *testing.T) {
	t.Parallel()
	project := checkout(t)
	before := mustCollect(t, project, built(t), "v1.2.0")
	project["deploy/another.yaml"] = &fstest.MapFile{Data: []byte(anotherTemplate)}
	project["samconfig.toml"].Data = []byte(`template_file = ".aws-sam/another/template.yaml"`)
	after := mustCollect(t, project, built(t), "v1.2.0")

	added := slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(name string) bool { return before[name] != nil })
	simtest.Equal(t, "the files added", added, []string{"another.yaml", "s3/another.yaml"})
	simtest.Equal(t, "samconfig.toml", string(after["samconfig.toml"]), `template_file = "another.yaml"`)
	inS3 := values(t, after["s3/another.yaml"])
	simtest.Equal(t, "the program", bootstrap(t, after[inS3["Resources/DrainFunction/Properties/CodeUri/Key"]]), "drain")
	simtest.Equal(t, "the type of CodeBucket", inS3["Parameters/CodeBucket/Type"], "String")
}

// Users' commands and Terraform configurations name these paths.
func TestTheArchiveKeepsItsLayout(t *testing.T) {
	t.Parallel()
	files := mustCollect(t, checkout(t), built(t), "v1.2.0")
	for _, name := range []string{
		"template.yaml", "hub.yaml", "drain.yaml", "samconfig.toml", "s3/template.yaml", "s3/drain.yaml",
		"stacksets/bucket.yaml", "stacksets/role.yaml", "kubernetes/rbac.yaml", "terraform/stack/main.tf",
	} {
		if files[name] == nil {
			t.Errorf("%s is not in the archive", name)
		}
	}
}

func TestSAMConfigNamesOnlyTemplatesInTheArchive(t *testing.T) {
	t.Parallel()
	files := mustCollect(t, checkout(t), built(t), "v1.2.0")
	named := regexp.MustCompile(`template_file = "(.*)"`).FindAllSubmatch(files["samconfig.toml"], -1)
	if len(named) == 0 {
		t.Error("samconfig.toml names no template")
	}
	for _, match := range named {
		if files[string(match[1])] == nil {
			t.Errorf("%s is not in the archive", match[1])
		}
	}
}

func TestOnlyAChangedFunctionGetsANewKey(t *testing.T) {
	t.Parallel()
	binaries := built(t)
	before := mustCollect(t, checkout(t), binaries, "v1.2.0")
	binaries["function-plan/bootstrap"].Data = []byte("new code")
	var programs []string
	for name, data := range mustCollect(t, checkout(t), binaries, "v1.2.0") {
		if before[name] == nil {
			programs = append(programs, bootstrap(t, data))
		}
	}
	simtest.Equal(t, "the programs under new keys", programs, []string{"new code"})
}

func TestWhatWouldNotDeployIsRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		release, without, another, want string
	}{
		{release: "", want: "expected a tag"},
		{release: "v1.2.0\n", want: "expected a tag"},
		{release: version.Checkout, want: "expected a tag"},
		{release: "v1", without: "function-plan/bootstrap", want: "template.yaml: PlanFunction: it has not been built"},
		{release: "v1", without: "samconfig.toml", want: "no file matches samconfig.toml"},
		{release: "v1", another: strings.Replace(anotherTemplate, "Release", "Other", 1), want: "another.yaml: it has functions, and no output"},
		{release: "v1", another: "- a list", want: "another.yaml: it is not a YAML mapping"},
	} {
		project, binaries := checkout(t), built(t)
		delete(project, c.without)
		delete(binaries, c.without)
		if c.another != "" {
			project["deploy/another.yaml"] = &fstest.MapFile{Data: []byte(c.another)}
		}
		_, err := collect(project, binaries, c.release)
		simtest.Mentions(t, err, c.want)
	}
}
