package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	functionType = "AWS::Serverless::Function"
	machineType  = "AWS::Serverless::StateMachine"
)

// bucketSections are added to a template that reads its code from S3. A StackSet has one value of a parameter for
// all its Regions, and Lambda takes code only from a bucket in the function's own.
const bucketSections = `
Parameters:
  CodeBucket:
    Type: String
    Description: The bucket that holds the archive's folder functions. It must be in the stack's Region.
    AllowedPattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
    ConstraintDescription: must be the name of a bucket, with no s3:// before it
  CodeBucketPerRegion:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Adds a dash and the stack's Region to CodeBucket, for a StackSet.
Conditions:
  HasCodeBucketPerRegion: !Equals [!Ref CodeBucketPerRegion, "true"]
`

const codeInBucket = `{Bucket: !If [HasCodeBucketPerRegion, !Sub "${CodeBucket}-${AWS::Region}", !Ref CodeBucket], Key: %q}`

// A template is edited as YAML nodes, which keeps tags such as !Ref and every value as it was typed.
type template struct{ root *yaml.Node }

type resource struct {
	id               string
	node, properties *yaml.Node
}

func parseTemplate(text []byte) (template, error) {
	root, err := parse(text)
	return template{root}, err
}

func (t template) resources(kind string) []resource {
	var found []resource
	if all := get(t.root, "Resources"); all != nil {
		for pair := range slices.Chunk(all.Content, 2) {
			if is, properties := get(pair[1], "Type"), get(pair[1], "Properties"); is != nil && is.Value == kind && properties != nil {
				found = append(found, resource{pair[0].Value, pair[1], properties})
			}
		}
	}
	return found
}

func (t template) setRelease(release string) error {
	output := get(get(t.root, "Outputs"), "Release")
	if output == nil {
		return errors.New("it has functions, and no output Release")
	}
	set(output, "Value", quoted(release))
	return nil
}

// useZips points each function at its zip. PlanFunction is built from functions/plan, as in the Makefile.
func (t template) useZips(zipOf func(name string) (string, error)) error {
	for _, f := range t.resources(functionType) {
		file, err := zipOf(strings.ToLower(strings.TrimSuffix(f.id, "Function")))
		if err != nil {
			return fmt.Errorf("%s: %w", f.id, err)
		}
		set(f.properties, "CodeUri", quoted(file))

		// People type sam build by habit, and it must not look for a Makefile.
		metadata := section(f.node, "Metadata")
		remove(metadata, "BuildMethod")
		remove(metadata, "ProjectRootDirectory")
		set(metadata, "SkipBuild", &yaml.Node{Kind: yaml.ScalarNode, Value: "true"})
	}
	return nil
}

// useBucket follows useZips. It leaves no local path, so that CloudFormation can take the template as it is.
func (t template) useBucket(checkout fs.FS) error {
	added, err := parse([]byte(bucketSections))
	if err != nil {
		return err
	}
	for part := range slices.Chunk(added.Content, 2) {
		into := section(t.root, part[0].Value)
		into.Content = append(into.Content, part[1].Content...)
	}
	for _, f := range t.resources(functionType) {
		code, err := parse(fmt.Appendf(nil, codeInBucket, get(f.properties, "CodeUri").Value))
		if err != nil {
			return err
		}
		set(f.properties, "CodeUri", code)
	}
	for _, m := range t.resources(machineType) {
		if err := inlineDefinition(m, checkout); err != nil {
			return fmt.Errorf("%s: %w", m.id, err)
		}
	}
	return nil
}

func inlineDefinition(m resource, checkout fs.FS) error {
	uri := get(m.properties, "DefinitionUri")
	if uri == nil {
		return nil
	}
	text, err := fs.ReadFile(checkout, uri.Value)
	if err != nil {
		return err
	}
	definition, err := parse(text)
	if err != nil {
		return err
	}
	remove(m.properties, "DefinitionUri")
	set(m.properties, "Definition", definition)
	return nil
}

func (t template) encode() ([]byte, error) {
	out := bytes.NewBufferString("# make dist derived this file from the template of the same name in nodetend's repository.\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(t.root), encoder.Close())
	return out.Bytes(), err
}
