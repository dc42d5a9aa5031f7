package ssm

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	maxLevels    = 15
	maxARNLength = 1011
)

var (
	validName    = regexp.MustCompile(`^([\w.-]+|(/[\w.-]+)+)$`)
	reservedName = regexp.MustCompile(`(?i)^/?(aws|ssm)`)
	nestedValue  = regexp.MustCompile(`\{\{.*\}\}`)
	valueLimits  = map[string]int{"Standard": 4096, "Advanced": 8192}
)

type tag struct{ Key, Value string }

type putInput struct {
	Name, Value, Type, DataType, Tier, KeyID string
	// Nil keeps what the parameter has.
	Description, AllowedPattern *string
	Overwrite                   bool
	Tags                        []tag
}

func (s *Service) putParameter(_ wire.Caller, in *putInput) (any, error) {
	p, err := s.revise(in)
	if err != nil {
		return nil, err
	}
	r := s.save(p)
	for _, t := range in.Tags {
		r.tags[t.Key] = t.Value
	}
	if p.Version == 1 {
		s.announce("Create", p)
	} else {
		s.announce("Update", p)
	}
	return map[string]any{"Version": p.Version, "Tier": p.Tier}, nil
}

// revise returns the version that a write would make, or why it is refused.
func (s *Service) revise(in *putInput) (Parameter, error) {
	name := strings.Trim(in.Name, " ")
	if err := s.checkName(name); err != nil {
		return Parameter{}, err
	}
	p, exists := s.Get(name)
	switch {
	case in.Overwrite && len(in.Tags) > 0:
		return p, invalid("Invalid request: tags and overwrite can't be used together.")
	case exists && !in.Overwrite:
		return p, wire.Errorf("ParameterAlreadyExists",
			"The parameter already exists. To overwrite this value, set the overwrite option in the request to true.")
	case p.Tier == "Advanced" && in.Tier == "Standard":
		return p, invalid("This parameter uses the advanced-parameter tier. You can't downgrade it to the standard-parameter tier.")
	}
	p.Name, p.Value, p.Version, p.Modified = cmp.Or(p.Name, name), in.Value, p.Version+1, s.network.Engine().Now()
	p.Type, p.DataType, p.Tier = cmp.Or(in.Type, p.Type), cmp.Or(in.DataType, p.DataType, "text"), cmp.Or(in.Tier, p.Tier, "Standard")
	p.Description = *cmp.Or(in.Description, &p.Description)
	p.AllowedPattern = *cmp.Or(in.AllowedPattern, &p.AllowedPattern)
	p.KeyID = in.KeyID
	if p.Type == "SecureString" {
		p.KeyID = cmp.Or(in.KeyID, "alias/aws/ssm")
	}
	if err := p.checkKind(); err != nil {
		return p, err
	}
	return p, p.checkValue()
}

func (s *Service) checkName(name string) error {
	switch {
	case !validName.MatchString(name):
		return invalid("Parameter name: it can hold only letters, numbers and the symbols .-_, " +
			"and a name in a hierarchy must start with a slash.")
	case reservedName.MatchString(name):
		return wire.Errorf("AccessDeniedException", "No access to reserved parameter name: %s.", name)
	case strings.Count(name, "/") > maxLevels:
		return wire.Errorf("HierarchyLevelLimitExceededException", "A hierarchy can have a maximum of %d levels.", maxLevels)
	case len(arn(s.network.Home, name)) > maxARNLength:
		return invalid("Parameter name: its ARN can have at most %d characters.", maxARNLength)
	default:
		return nil
	}
}

func (p Parameter) checkKind() error {
	switch {
	case !slices.Contains([]string{"String", "StringList", "SecureString"}, p.Type):
		return invalid("A parameter type of String, StringList or SecureString is required when you create a parameter.")
	case p.KeyID != "" && p.Type != "SecureString":
		return invalid("KeyId is required for SecureString type parameter only.")
	case dataTypes[p.DataType] == nil:
		return wire.Unimplemented("the data type %q", p.DataType)
	case valueLimits[p.Tier] == 0:
		return wire.Unimplemented("the tier %q", p.Tier)
	default:
		return nil
	}
}

var dataTypes = map[string]*regexp.Regexp{
	"text":    regexp.MustCompile(``),
	"integer": regexp.MustCompile(`^-?\d+$`),
	"boolean": regexp.MustCompile(`^(true|false)$`),
	// AWS also checks, after it has answered, that the image is available. That is not simulated.
	"aws:ec2:image": regexp.MustCompile(`^ami-[0-9a-f]+$`),
}

func (p Parameter) checkValue() error {
	allowed, err := regexp.MatchString(p.AllowedPattern, p.Value)
	switch {
	case p.Value == "":
		return invalid("Value at 'value' failed to satisfy constraint: Member must have length greater than or equal to 1")
	case utf8.RuneCountInString(p.Value) > valueLimits[p.Tier]:
		return invalid("%s tier parameters support a maximum parameter value of %d characters.", p.Tier, valueLimits[p.Tier])
	case nestedValue.MatchString(p.Value):
		return invalid(`Parameter value can't nest another parameter. Do not use "{{}}" in the value.`)
	case !dataTypes[p.DataType].MatchString(p.Value):
		return invalid("Parameter value is not of the data type %s.", p.DataType)
	case err != nil:
		return wire.Errorf("InvalidAllowedPatternException", "%v", err)
	case !allowed:
		return wire.Errorf("ParameterPatternMismatchException",
			"Parameter value, cannot be validated against allowedPattern: %s", p.AllowedPattern)
	default:
		return nil
	}
}

type deleteInput struct{ Name string }

func (s *Service) deleteParameter(_ wire.Caller, in *deleteInput) (any, error) {
	return nil, s.Delete(in.Name)
}

type deleteManyInput struct{ Names []string }

func (s *Service) deleteParameters(_ wire.Caller, in *deleteManyInput) (any, error) {
	if err := checkBatch(in.Names); err != nil {
		return nil, err
	}
	deleted, missing := []string{}, []string{}
	for _, name := range in.Names {
		if s.Delete(name) == nil {
			deleted = append(deleted, name)
		} else {
			missing = append(missing, name)
		}
	}
	return map[string]any{"DeletedParameters": deleted, "InvalidParameters": missing}, nil
}

type tagsInput struct {
	ResourceType, ResourceID string
	Tags                     []tag
	TagKeys                  []string
}

func (s *Service) tagged(in *tagsInput) []string { return s.arns(in.ResourceID) }

func (s *Service) tagsOf(in *tagsInput) (map[string]string, error) {
	if in.ResourceType != "Parameter" {
		return nil, wire.Unimplemented("tags on a %s", in.ResourceType)
	}
	r, err := s.own(in.ResourceID)
	if err != nil {
		return nil, wire.Errorf("InvalidResourceId", "The resource ID %s is not valid.", in.ResourceID)
	}
	return r.tags, nil
}

func (s *Service) changeTags(_ wire.Caller, in *tagsInput) (any, error) {
	tags, err := s.tagsOf(in)
	if err != nil {
		return nil, err
	}
	for _, t := range in.Tags {
		tags[t.Key] = t.Value
	}
	for _, name := range in.TagKeys {
		delete(tags, name)
	}
	return struct{}{}, nil
}

func (s *Service) listTags(_ wire.Caller, in *tagsInput) (any, error) {
	tags, err := s.tagsOf(in)
	list := []tag{}
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, tag{name, tags[name]})
	}
	return map[string]any{"TagList": list}, err
}
