package scenario

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

type (
	// mapping is any Map.
	mapping interface{ isMap() }
	// defaulted is a struct whose absent keys do not stand for zero.
	defaulted interface{ setDefaults() }
)

// A decoder fills the scenario's structs from YAML nodes. The YAML library's
// own decoding would turn 1.30 into 1.3 and answer in Go's type names; this one
// reads each scalar as it was typed, and says what belongs there.
//
// A field's tags are its schema: key, and optionally required, oneof and range.
type decoder struct {
	lines map[string]int // by path, for the checks that follow decoding
}

func (d *decoder) decode(node *yaml.Node, into reflect.Value, path string, tag reflect.StructTag) error {
	if _, seen := d.lines[path]; !seen {
		d.lines[path] = node.Line
	}
	node = yamlfile.Resolve(node)
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch target := into.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return decodeScalar(node, into, path, tag)
	case mapping:
		return d.decodeMap(node, into, path)
	case defaulted:
		target.setDefaults()
	}
	switch into.Kind() {
	case reflect.Struct:
		return d.decodeStruct(node, into, path)
	case reflect.Slice:
		return d.decodeList(node, into, path, tag)
	default:
		return decodeScalar(node, into, path, tag)
	}
}

func (d *decoder) decodeStruct(node *yaml.Node, into reflect.Value, path string) error {
	if err := d.decodeKeys(node, into, path); err != nil {
		return err
	}
	for _, field := range keyedFields(into.Type()) {
		key := field.Tag.Get("key")
		if _, given := d.lines[yamlfile.Join(path, key)]; !given && field.Tag.Get("required") != "" {
			return yamlfile.Errorf(d.lines[path], path, "expected the key %q", key)
		}
	}
	return nil
}

// decodeKeys replaces the fields whose keys are given.
func (d *decoder) decodeKeys(node *yaml.Node, into reflect.Value, path string) error {
	fields := keyedFields(into.Type())
	var keys []string
	for _, field := range fields {
		keys = append(keys, field.Tag.Get("key"))
	}
	pairs, err := d.pairs(node, path, "keys from "+strings.Join(keys, ", "))
	if err != nil {
		return err
	}
	// A standby starts as a copy of its group, so it is read last.
	if at := slices.IndexFunc(pairs, func(p yamlfile.Pair) bool { return p.Key == "standby" }); at >= 0 {
		pairs = slices.Concat(pairs[:at], pairs[at+1:], pairs[at:at+1])
	}
	for _, p := range pairs {
		i := slices.Index(keys, p.Key)
		if i < 0 {
			return yamlfile.Errorf(p.Line, path, "unknown key %s; expected %s", yamlfile.Quote(p.Key), alternatives(keys))
		}
		d.lines[yamlfile.Join(path, p.Key)] = p.Line
		if err := d.decodeField(p.Value, into, fields[i], yamlfile.Join(path, p.Key)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) decodeField(node *yaml.Node, owner reflect.Value, field reflect.StructField, path string) error {
	into := owner.FieldByIndex(field.Index)
	if g, ok := standbyOf(owner, field); ok {
		return d.decodeStandby(node, g, into, path)
	}
	if into.Kind() == reflect.Slice {
		into.SetZero()
	}
	return d.decode(node, into, path, field.Tag)
}

func (d *decoder) decodeMap(node *yaml.Node, into reflect.Value, path string) error {
	pairs, err := d.pairs(node, path, "names, each with a colon and its value")
	if err != nil {
		return err
	}
	for _, p := range pairs {
		entry := reflect.New(into.Type().Elem()).Elem()
		entry.FieldByName("Key").SetString(p.Key)
		d.lines[yamlfile.Join(path, p.Key)] = p.Line
		if err := d.decode(p.Value, entry.FieldByName("Value"), yamlfile.Join(path, p.Key), ""); err != nil {
			return err
		}
		into.Set(reflect.Append(into, entry))
	}
	return nil
}

func (d *decoder) decodeList(node *yaml.Node, into reflect.Value, path string, tag reflect.StructTag) error {
	items := node.Content
	switch {
	case yamlfile.IsEmpty(node), node.Kind == yaml.SequenceNode:
	case (node.Kind == yaml.ScalarNode) == (into.Type().Elem().Kind() == reflect.String):
		items = []*yaml.Node{node} // one item stands for a list of one
	default:
		return yamlfile.Mismatch(node, path, "a list, with a dash before each item")
	}
	for i, item := range items {
		value := reflect.New(into.Type().Elem()).Elem()
		if err := d.decode(item, value, index(path, i), tag); err != nil {
			return err
		}
		into.Set(reflect.Append(into, value))
	}
	return nil
}

// pairs lists a mapping's keys, or returns its first fault.
func (d *decoder) pairs(node *yaml.Node, path, want string) ([]yamlfile.Pair, error) {
	pairs, faults := yamlfile.Pairs(node, path, want)
	return pairs, cmp.Or(faults...)
}

func decodeScalar(node *yaml.Node, into reflect.Value, path string, tag reflect.StructTag) error {
	if err := setScalar(into, node.Value, tag); err != nil {
		return yamlfile.Mismatch(node, path, err.Error())
	}
	if node.Kind != yaml.ScalarNode {
		return yamlfile.Mismatch(node, path, "some text")
	}
	return nil
}

// setScalar returns an error that completes the sentence "expected ...".
func setScalar(into reflect.Value, raw string, tag reflect.StructTag) error {
	text := strings.TrimSpace(raw)
	switch target := into.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(text))
	case *Verbatim:
		text = raw
	case *bool:
		word, err := oneOf(text, "true|on|yes|false|off|no")
		if err != nil {
			return errors.New("true or false")
		}
		*target = word == "true" || word == "on" || word == "yes"
		return nil
	case *kubernetes.Access:
		word, err := oneOf(text, "granted|unreachable|unauthorized|forbidden|unconnected|config-map|private|role-recreated")
		*target = kubernetes.Access(word)
		return err
	case *uint64:
		n, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return errors.New("a whole number, 0 or more")
		}
		*target = n
		return nil
	case *int:
		low, high := bounds(tag.Get("range"))
		n, ok := wholeNumber(text)
		if !ok || n < low || n > high {
			return fmt.Errorf("a whole number from %d to %d", low, high)
		}
		*target = int(n)
		return nil
	}
	var err error
	if words := tag.Get("oneof"); words != "" {
		text, err = oneOf(text, words)
	} else if text == "" {
		err = errors.New("some text")
	}
	into.SetString(text)
	return err
}

// oneOf finds text among words, in any letter case.
func oneOf(text, words string) (string, error) {
	choices := strings.Split(words, "|")
	for _, word := range choices {
		if strings.EqualFold(text, word) {
			return word, nil
		}
	}
	return "", errors.New(alternatives(choices))
}

// bounds reads a range tag, "1..6". Without one, a number is a count.
func bounds(tag string) (low, high int64) {
	from, to, ok := strings.Cut(tag, "..")
	if !ok {
		return 0, math.MaxInt32
	}
	low, _ = wholeNumber(from)
	high, _ = wholeNumber(to)
	return low, high
}

// keyedFields lists the fields that a file can set, embedded structs' included.
func keyedFields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Tag.Get("key") == "" })
}
