package states

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// path is a JSONPath reference to one value. The zero path is "$", the default everywhere.
type path struct {
	text    string // empty if the definition leaves the path out
	null    bool
	context bool     // it starts with "$$"
	steps   []string // ".name" or "[index]"
}

var (
	pathStep  = regexp.MustCompile(`\.[\w-]+|\[\d+\]`)
	wholePath = regexp.MustCompile(`^\$\$?(` + pathStep.String() + `)*$`)
)

func parsePath(text string) (path, error) {
	if !wholePath.MatchString(text) {
		return path{}, wire.Unimplemented("the path %q", text)
	}
	return path{text: text, context: strings.HasPrefix(text, "$$"), steps: pathStep.FindAllString(text, -1)}, nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *path) UnmarshalJSON(data []byte) error {
	var text *string
	err := json.Unmarshal(data, &text)
	if text == nil {
		*p = path{text: "null", null: true}
	} else if err == nil {
		*p, err = parsePath(*text)
	}
	return err
}

func (p path) given() bool { return p.text != "" }

// scope is what paths refer to: "$" is data and "$$" is the context object.
type scope struct {
	data    any
	context func() any
}

func (p path) find(s scope) (any, *failure) {
	if p.null {
		return map[string]any{}, nil
	}
	value := s.data
	if p.context {
		value = s.context()
	}
	for _, step := range p.steps {
		var ok bool
		value, ok = descend(value, step)
		if !ok {
			return nil, runtimeFailure("The JSONPath '%s' could not be found in the input", p.text)
		}
	}
	return value, nil
}

func descend(value any, step string) (any, bool) {
	if name, ok := strings.CutPrefix(step, "."); ok {
		object, _ := value.(map[string]any)
		member, ok := object[name]
		return member, ok
	}
	list, _ := value.([]any)
	index, err := strconv.Atoi(strings.Trim(step, "[]"))
	if err != nil || index >= len(list) {
		return nil, false
	}
	return list[index], true
}

// place applies p as a ResultPath. It leaves input unchanged.
func (p path) place(input, result any) (any, *failure) {
	if p.null {
		return input, nil
	}
	if len(p.steps) == 0 {
		return result, nil
	}
	object, ok := input.(map[string]any)
	if !ok {
		return nil, &failure{"States.ResultPathMatchFailure", fmt.Sprintf("Unable to apply ResultPath '%s' to its input", p.text)}
	}
	name := p.steps[0][1:]
	member, ok := object[name]
	if !ok {
		member = map[string]any{}
	}
	member, failed := path{text: p.text, steps: p.steps[1:]}.place(member, result)
	object = maps.Clone(object)
	object[name] = member
	return object, failed
}

// template is a payload template whose "name.$" members have become paths under "name".
type template struct{ tree any }

// UnmarshalJSON implements json.Unmarshaler.
func (t *template) UnmarshalJSON(data []byte) error {
	tree, err := decode(data)
	if err == nil {
		t.tree, err = compile(tree)
	}
	return err
}

func compile(tree any) (any, error) {
	var err error
	switch tree := tree.(type) {
	case []any:
		for i := range tree {
			if tree[i], err = compile(tree[i]); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		object := map[string]any{}
		for key, member := range tree {
			if name, dynamic := strings.CutSuffix(key, ".$"); dynamic {
				object[name], err = parsePath(fmt.Sprint(member))
			} else {
				object[name], err = compile(member)
			}
			if err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	return tree, nil
}

// apply fills the template in. An absent template passes the data through.
func (t template) apply(s scope) (any, *failure) {
	if t.tree == nil {
		return s.data, nil
	}
	return fill(t.tree, s)
}

func fill(tree any, s scope) (any, *failure) {
	var failed *failure
	switch tree := tree.(type) {
	case path:
		return tree.find(s)
	case []any:
		list := make([]any, len(tree))
		for i, item := range tree {
			list[i], failed = fill(item, s)
			if failed != nil {
				return nil, failed
			}
		}
		return list, nil
	case map[string]any:
		object := make(map[string]any, len(tree))
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			object[key], failed = fill(tree[key], s)
			if failed != nil {
				return nil, failed
			}
		}
		return object, nil
	default:
		return tree, nil
	}
}

// decode reads JSON and keeps its numbers exact.
func decode(data []byte) (any, error) {
	var value any
	err := decodeStrictly(data, &value)
	return value, err
}

func decodeStrictly(data []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	return decoder.Decode(target)
}

// encode writes a value that was built from decoded JSON, which cannot fail.
func encode(value any) []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) //nolint:errchkjson // See above.
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}
