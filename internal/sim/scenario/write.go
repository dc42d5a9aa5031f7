package scenario

import (
	"fmt"
	"io"
	"reflect"
	"slices"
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
		node.Content = encodeFields(value, givenFields(value), depth)
	default:
		return textNode(value.String())
	}
	return node
}

func encodeFields(value reflect.Value, fields []reflect.StructField, depth int) (content []*yaml.Node) {
	for _, field := range fields {
		content = append(content, textNode(field.Tag.Get("key")), encodeField(value, field, depth+1))
	}
	return content
}

// encodeField gives of a standby only what differs from its group.
func encodeField(owner reflect.Value, field reflect.StructField, depth int) *yaml.Node {
	g, ok := standbyOf(owner, field)
	if !ok {
		return encode(owner.FieldByIndex(field.Index), depth)
	}
	have, usual := reflect.ValueOf(*g.Standby), reflect.ValueOf(*g.NewStandby())
	differing := slices.DeleteFunc(keyedFields(have.Type()), func(f reflect.StructField) bool { return same(f, have, usual) })
	return &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle, Content: encodeFields(have, differing, depth)}
}

func same(field reflect.StructField, a, b reflect.Value) bool {
	return reflect.DeepEqual(a.FieldByIndex(field.Index).Interface(), b.FieldByIndex(field.Index).Interface())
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
		if field.Tag.Get("required") != "" || !same(field, value, defaults.Elem()) {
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
