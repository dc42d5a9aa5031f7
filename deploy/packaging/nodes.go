package main

import (
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"
)

// parse reads a mapping. It drops the comments, since some speak of what is about to change.
func parse(text []byte) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it is not a YAML mapping")
	}
	dropComments(&document)
	return document.Content[0], nil
}

func dropComments(n *yaml.Node) {
	n.HeadComment, n.LineComment, n.FootComment = "", "", ""
	for _, child := range n.Content {
		dropComments(child)
	}
}

// index is the place of a key among a mapping's keys and values, or -1.
func index(mapping *yaml.Node, key string) int {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// get returns nil if there is no such key, or no mapping.
func get(mapping *yaml.Node, key string) *yaml.Node {
	if i := index(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	return nil
}

func set(mapping *yaml.Node, key string, value *yaml.Node) {
	if i := index(mapping, key); i >= 0 {
		mapping.Content[i+1] = value
	} else {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	}
}

func remove(mapping *yaml.Node, key string) {
	if i := index(mapping, key); i >= 0 {
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	}
}

// section returns the mapping under a key, and adds an empty one if there is none.
func section(mapping *yaml.Node, key string) *yaml.Node {
	if get(mapping, key) == nil {
		set(mapping, key, &yaml.Node{Kind: yaml.MappingNode})
	}
	return get(mapping, key)
}

// quoted stays text even if it looks like a number, as a commit such as 1234e56 does.
func quoted(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
}
