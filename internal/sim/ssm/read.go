package ssm

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

var validPath = regexp.MustCompile(`^/([\w.-]+/)*[\w.-]*$`)

// view is a parameter as the API shows it. Each operation fills its own part.
type view struct {
	Name, Type, ARN, DataType string
	Version                   int
	LastModifiedDate          float64

	Value, Selector                                     string `json:",omitempty"`
	Description, AllowedPattern, Tier, LastModifiedUser string `json:",omitempty"`
	KeyID                                               string `json:"KeyId,omitempty"`
}

func (p Parameter) withValue(home wire.Home, decrypt bool) view {
	v := view{
		Name: p.Name, Type: p.Type, ARN: arn(home, p.Name), DataType: p.DataType,
		Version: p.Version, LastModifiedDate: wire.Epoch(p.Modified), Value: p.Value,
	}
	if p.Type == "SecureString" && !decrypt {
		sum := sha256.Sum256([]byte(p.Name + p.Value))
		v.Value = "AQICAH" + base64.StdEncoding.EncodeToString(sum[:])
	}
	return v
}

func (p Parameter) withMetadata(home wire.Home, decrypt bool) view {
	v := p.withValue(home, decrypt)
	v.Description, v.AllowedPattern, v.Tier, v.KeyID = p.Description, p.AllowedPattern, p.Tier, p.KeyID
	v.LastModifiedUser = home.Principal("user/operator")
	return v
}

type getInput struct {
	Name           string
	WithDecryption bool
}

func (s *Service) getParameter(_ wire.Caller, in *getInput) (any, error) {
	v, err := s.replica().read(in.Name, in.WithDecryption)
	if err != nil {
		return nil, err
	}
	return map[string]any{"Parameter": v}, nil
}

// read finds "name" or "name:version".
func (s replica) read(reference string, decrypt bool) (view, error) {
	name, version, selected := strings.Cut(key(reference), ":")
	r := s.record(name)
	if r == nil {
		return view{}, wire.Errorf("ParameterNotFound", "Parameter %s not found.", name)
	}
	if !selected {
		return r.latest().withValue(s.network.Home, decrypt), nil
	}
	i := slices.IndexFunc(r.versions, func(p Parameter) bool { return strconv.Itoa(p.Version) == version })
	if i < 0 {
		return view{}, wire.Errorf("ParameterVersionNotFound", "Systems Manager could not find version %s of %s.", version, name)
	}
	v := r.versions[i].withValue(s.network.Home, decrypt)
	v.Selector = ":" + version
	return v, nil
}

type getManyInput struct {
	Names          []string
	WithDecryption bool
}

func (s *Service) getParameters(_ wire.Caller, in *getManyInput) (any, error) {
	if err := checkBatch(in.Names); err != nil {
		return nil, err
	}
	found, missing, from := []view{}, []string{}, s.replica()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(in.Names))) {
		if v, err := from.read(name, in.WithDecryption); err == nil {
			found = append(found, v)
		} else {
			missing = append(missing, name)
		}
	}
	return map[string]any{"Parameters": found, "InvalidParameters": missing}, nil
}

// paging is the part of a request that asks for a page.
type paging struct {
	MaxResults int
	NextToken  string
}

type page struct {
	Parameters []view
	NextToken  string `json:",omitempty"`
}

func (p paging) limit(most int) (int, error) {
	if p.MaxResults < 0 || p.MaxResults > most {
		return 0, invalid("Value '%d' at 'maxResults' failed to satisfy constraint: Member must have value between 1 and %d", p.MaxResults, most)
	}
	return cmp.Or(p.MaxResults, most), nil
}

func badToken() error { return wire.Errorf("InvalidNextToken", "The specified token isn't valid.") }

// paginate cuts a page from records. A token holds a rank and not an offset,
// so that a write between pages hides no other parameter.
func (s *Service) paginate(records []*record, p paging, most int, show func(Parameter) view) (any, error) {
	limit, err := p.limit(most)
	if err != nil {
		return nil, err
	}
	if p.NextToken != "" {
		_, cursor, _ := strings.Cut(p.NextToken, "+")
		rank, err := strconv.ParseUint(cursor, 16, 64)
		if err != nil {
			return nil, badToken()
		}
		records = records[position(records, rank):]
	}
	out := page{Parameters: make([]view, s.network.PageSize(len(records), limit))}
	for i := range out.Parameters {
		out.Parameters[i] = show(records[i].latest())
	}
	if rest := records[len(out.Parameters):]; len(rest) > 0 {
		out.NextToken = s.network.Engine().UUID() + "+" + strconv.FormatUint(rest[0].rank, 16)
	}
	return out, nil
}

type byPathInput struct {
	paging

	Path                      string
	Recursive, WithDecryption bool
}

func (s *Service) getParametersByPath(_ wire.Caller, in *byPathInput) (any, error) {
	if !validPath.MatchString(in.Path) {
		return nil, invalid(`The parameter doesn't meet the parameter name requirements. ` +
			`The parameter name must begin with a forward slash "/", and use only letters, numbers and the symbols .-_`)
	}
	records := s.replica().list(listing{strings.TrimSuffix(in.Path, "/"), in.Recursive})
	return s.paginate(records, in.paging, 10, func(p Parameter) view { return p.withValue(s.network.Home, in.WithDecryption) })
}

type historyInput struct {
	paging

	Name           string
	WithDecryption bool
}

func (s *Service) getParameterHistory(_ wire.Caller, in *historyInput) (any, error) {
	r, err := s.own(in.Name)
	if err != nil {
		return nil, err
	}
	limit, err := in.limit(50)
	if err != nil {
		return nil, err
	}
	versions, next, ok := wire.Page(s.network, r.versions, in.NextToken, limit)
	if !ok {
		return nil, badToken()
	}
	out := page{[]view{}, next}
	for _, p := range versions {
		out.Parameters = append(out.Parameters, p.withMetadata(s.network.Home, in.WithDecryption))
	}
	return out, nil
}

type describeInput struct {
	paging

	Filters, ParameterFilters []filter
}

func (s *Service) describeParameters(_ wire.Caller, in *describeInput) (any, error) {
	records := slices.Clone(s.listings[listing{"", true}])
	for _, f := range slices.Concat(in.Filters, in.ParameterFilters) {
		test := filters[f.Key+" "+f.Option]
		if test == nil {
			return nil, wire.Unimplemented("the filter %s %s", f.Key, f.Option)
		}
		records = slices.DeleteFunc(records, func(r *record) bool {
			return !slices.ContainsFunc(f.Values, func(value string) bool { return test(r.latest(), value) })
		})
	}
	return s.paginate(records, in.paging, 50, func(p Parameter) view {
		v := p.withMetadata(s.network.Home, false)
		v.Value = ""
		return v
	})
}

type filter struct {
	Key, Option string
	Values      []string
}

// filters holds the test for each key and option. An empty option is the key's default.
var filters = map[string]func(p Parameter, value string) bool{
	"Name ":           isNamed,
	"Name Equals":     isNamed,
	"Name BeginsWith": func(p Parameter, value string) bool { return strings.HasPrefix(key(p.Name), key(value)) },
	"Name Contains":   func(p Parameter, value string) bool { return strings.Contains(p.Name, value) },
	"Type ":           isOfType,
	"Type Equals":     isOfType,
	"Path ":           isListed(false),
	"Path OneLevel":   isListed(false),
	"Path Recursive":  isListed(true),
}

func isNamed(p Parameter, name string) bool  { return key(p.Name) == key(name) }
func isOfType(p Parameter, kind string) bool { return p.Type == kind }

func isListed(recursive bool) func(Parameter, string) bool {
	return func(p Parameter, path string) bool {
		return slices.Contains(listingsOf(key(p.Name)), listing{strings.TrimSuffix(path, "/"), recursive})
	}
}
