package settingsfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

type object = map[string]any

// Schema is a JSON Schema of the file, for editors. It knows names, levels and keywords. Read knows more.
func Schema() any {
	ref := func(name string) object { return object{"$ref": "#/definitions/" + name} }
	keys := func(properties object) object {
		return object{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	}
	names := object{"pattern": "^[A-Za-z0-9_.-]+$", "not": object{"const": group.Defaults}}
	named := func(each object) object {
		return object{"type": []string{"object", "null"}, "propertyNames": names, "additionalProperties": each}
	}
	definitions, defaults, own := object{}, object{}, object{}
	for _, d := range settings.Table {
		if d.Name == settings.Restart {
			continue
		}
		name := string(d.Name)
		definitions[name] = valueSchema(d)
		if d.AllowedAt(group.Fleet) {
			defaults[name] = ref(name)
		}
		if d.AllowedAt(group.Ref{}) {
			own[name] = ref(name)
		}
	}
	definitions[keyDefaults] = keys(defaults)
	schema := keys(object{
		keySchema: object{"type": "string"}, keyDefaults: ref(keyDefaults),
		keyClusters: named(keys(object{keyDefaults: ref(keyDefaults), keyGroups: named(keys(own))})),
	})
	schema[keySchema], schema["title"], schema["definitions"] = "http://json-schema.org/draft-07/schema#", "nodetend settings", definitions
	return schema
}

var onlyKeywords = regexp.MustCompile(`^[a-z-]+(, [a-z-]+)*(,? or [a-z-]+)+$`)

func valueSchema(d settings.Definition) object {
	schema := object{"description": d.Help + " Expects " + d.Expects + ".", "type": []string{"string", "number", "boolean"}}
	var words []any
	for word := range strings.FieldsSeq(strings.NewReplacer(",", "", ";", "").Replace(d.Expects)) {
		// Any word is a name, so those settings have no example.
		if d.Accepts(word) && !d.Accepts("such") && !slices.Contains(words, any(word)) {
			words = append(words, word)
		}
	}
	switch {
	case slices.Contains(settings.Sizes, d.Name):
		schema["type"], schema["minimum"], schema["pattern"] = []string{"integer", "string"}, 0, `^=?\d+$`
	case onlyKeywords.MatchString(d.Expects):
		// An editor that reads YAML 1.1 takes on and off for booleans.
		if slices.Contains(words, "off") {
			words = append(words, false)
		}
		if slices.Contains(words, "on") {
			words = append(words, true)
		}
		schema["enum"] = words
	case len(words) > 0:
		schema["examples"] = words
	}
	if settings.Separator(d.Name) != 0 {
		schema["type"], schema["items"] = []string{"string", "number", "boolean", "array"}, object{"type": []string{"string", "number"}}
	}
	return schema
}
