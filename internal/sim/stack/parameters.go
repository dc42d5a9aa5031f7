package stack

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// parameter is the declaration of a template parameter.
type parameter struct {
	Type                  string
	Default               *scalar
	AllowedValues         []scalar
	AllowedPattern        string
	MinLength, MaxLength  *int
	MinValue, MaxValue    *float64
	ConstraintDescription string

	Description, NoEcho ignored
}

// bind gives every declared parameter its given or default value.
func bind(declared map[string]parameter, given map[string]string) (map[string]string, error) {
	names := slices.Sorted(maps.Keys(declared))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, ok := declared[name]; !ok {
			return nil, fmt.Errorf("the template has no parameter %q; it has %v", name, names)
		}
	}
	values := make(map[string]string, len(declared))
	for _, name := range names {
		p := declared[name]
		value, ok := given[name]
		if !ok {
			if p.Default == nil {
				return nil, fmt.Errorf("stack parameter %s needs a value", name)
			}
			value = string(*p.Default)
		}
		if err := p.check(value); err != nil {
			return nil, fmt.Errorf("stack parameter %s is %q: %w", name, value, err)
		}
		values[name] = value
	}
	return values, nil
}

func (p parameter) check(value string) error {
	if p.AllowedValues != nil && !slices.Contains(p.AllowedValues, scalar(value)) {
		return fmt.Errorf("expected one of %v", p.AllowedValues)
	}
	switch p.Type {
	case "String":
		return p.checkString(value)
	case "CommaDelimitedList":
		for _, member := range members(value) {
			if err := p.checkString(member); err != nil {
				return err
			}
		}
		return nil
	case "Number":
		number, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return errors.New("expected a number")
		}
		return within("a value", number, p.MinValue, p.MaxValue)
	default:
		return wire.Unimplemented("the parameter type %q", p.Type)
	}
}

func (p parameter) checkString(value string) error {
	if p.AllowedPattern != "" {
		ok, err := matches(p.AllowedPattern, value)
		if err != nil {
			return wire.Unimplemented("this pattern: %w", err)
		}
		if !ok {
			return errors.New(cmp.Or(p.ConstraintDescription, "expected a match for "+p.AllowedPattern))
		}
	}
	return within("a length", len(value), p.MinLength, p.MaxLength)
}

// lookahead finds a negative lookahead that opens a pattern, and has groups no more than one deep.
var lookahead = regexp.MustCompile(`^\^\(\?!((?:[^()]|\([^()]*\))*)\)(.*)$`)

// matches reports whether the whole value fits a pattern. CloudFormation's patterns
// are Java's, which have lookaheads. Go's have none, so an opening one is tried apart.
func matches(pattern, value string) (bool, error) {
	if parts := lookahead.FindStringSubmatch(pattern); parts != nil {
		if excluded, err := regexp.MatchString("^(?:"+parts[1]+")", value); excluded || err != nil {
			return false, err
		}
		pattern = parts[2]
	}
	return regexp.MatchString("^(?:"+pattern+")$", value)
}

func within[N int | float64](what string, n N, least, most *N) error {
	if least != nil && n < *least {
		return fmt.Errorf("expected %s of at least %v", what, *least)
	}
	if most != nil && n > *most {
		return fmt.Errorf("expected %s of at most %v", what, *most)
	}
	return nil
}

// members splits a CommaDelimitedList. The empty text is a list of one empty member.
func members(value string) []string {
	list := strings.Split(value, ",")
	for i, member := range list {
		list[i] = strings.TrimSpace(member)
	}
	return list
}
