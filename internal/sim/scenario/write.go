package scenario

import (
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Write writes s as a file that Read turns back into s. Defaults are left out.
func (s *Scenario) Write(w io.Writer) error {
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	if err := encoder.Encode(encode(reflect.ValueOf(s), 0)); err != nil {
		return err
	}
	return encoder.Close()
}

func encode(value reflect.Value, depth int) *yaml.Node {
	value = reflect.Indirect(value)
	node := &yaml.Node{Kind: yaml.MappingNode}
	if value.Type() == reflect.TypeFor[Site]() {
		depth = 0 // a site is laid out as a scenario is
	}
	if depth > 1 {
		node.Style = yaml.FlowStyle // a group or a step to a line
	}
	switch v := value.Interface().(type) {
	case fmt.Stringer, bool, int, uint64:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(v)}
	case mapping:
		for _, entry := range value.Seq2() {
			key := textNode(entry.FieldByName("Key").String())
			node.Content = append(node.Content, key, encode(entry.FieldByName("Value"), depth+1))
		}
		return node
	}
	switch value.Kind() {
	case reflect.Slice:
		node.Kind = yaml.SequenceNode
		for _, item := range value.Seq2() {
			node.Content = append(node.Content, encode(item, depth+1))
		}
	case reflect.Struct:
		for _, field := range givenFields(value) {
			node.Content = append(node.Content, textNode(field.Tag.Get("key")), encode(value.FieldByIndex(field.Index), depth+1))
		}
	default:
		return textNode(value.String())
	}
	return node
}

// givenFields lists the fields of a struct that are required, or differ from their defaults or their profile.
func givenFields(value reflect.Value) []reflect.StructField {
	defaults := reflect.New(value.Type())
	if d, ok := defaults.Interface().(defaulted); ok {
		d.setDefaults()
	}
	if e, ok := value.Interface().(EKS); ok {
		usual := e.Profile.values()
		usual.Profile = Documented
		defaults = reflect.ValueOf(&usual)
	}
	var given []reflect.StructField
	for _, field := range keyedFields(value.Type()) {
		have, usual := value.FieldByIndex(field.Index), defaults.Elem().FieldByIndex(field.Index)
		if field.Tag.Get("required") != "" || !reflect.DeepEqual(have.Interface(), usual.Interface()) {
			given = append(given, field)
		}
	}
	return given
}

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.ContainsAny(text, "\r\n") || text == "<<" {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
