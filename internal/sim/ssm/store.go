// Package ssm simulates Parameter Store.
package ssm

import (
	"cmp"
	"hash/fnv"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	publicPrefix = "/aws/service/"
	keptVersions = 100
)

// Parameter is one version of a parameter.
type Parameter struct {
	Name, Value, Type string
	Version           int
	Modified          time.Time

	Description, AllowedPattern, DataType, Tier, KeyID string
}

// record is a parameter with its history.
type record struct {
	// rank orders listings, which in AWS are not by name.
	rank      uint64
	versions  []Parameter // oldest first
	tags      map[string]string
	deletedAt time.Time
}

func (r *record) latest() Parameter { return r.versions[len(r.versions)-1] }

// listing names the records directly under a path, or at any depth under it.
type listing struct {
	path      string // with no slash at the end
	recursive bool
}

// Service is the account's parameters, and AWS's public ones.
type Service struct {
	network  *wire.Network
	emit     wire.Sink
	records  map[string]*record    // by key
	listings map[listing][]*record // each by rank
	deleted  []*record             // lately, so that a stale read still finds them
}

// New returns an empty store.
func New(n *wire.Network, emit wire.Sink) *Service {
	return &Service{network: n, emit: emit, records: map[string]*record{}, listings: map[listing][]*record{}}
}

// Put creates or overwrites a parameter, as an outsider would. A new one is a String.
func (s *Service) Put(name, value string) error {
	_, err := s.putParameter(wire.Caller{}, s.overwriting(name, value))
	return err
}

// PutImage is Put with the data type aws:ec2:image, as Image Builder writes it.
func (s *Service) PutImage(name, id string) error {
	in := s.overwriting(name, id)
	in.DataType = "aws:ec2:image"
	_, err := s.putParameter(wire.Caller{}, in)
	return err
}

// Seed is Put for a write made at an earlier time, whose event is long gone.
func (s *Service) Seed(name, value string, written time.Time) error {
	p, err := s.revise(s.overwriting(name, value))
	if err == nil {
		p.Modified = written
		s.save(p)
	}
	return err
}

// Publish sets a public parameter under /aws/service/. As in AWS, no event says so.
func (s *Service) Publish(name, value string, written time.Time) {
	previous, _ := s.Get(name)
	s.save(Parameter{
		Name: name, Value: value, Type: "String", Version: previous.Version + 1, Modified: written, DataType: "text", Tier: "Standard",
	})
}

// Delete removes a parameter, as an outsider would.
func (s *Service) Delete(name string) error {
	r, err := s.own(name)
	if err != nil {
		return err
	}
	delete(s.records, key(name))
	s.keepDeleted(r)
	for _, l := range listingsOf(key(name)) {
		s.listings[l] = slices.DeleteFunc(s.listings[l], func(other *record) bool { return other == r })
	}
	s.announce("Delete", r.latest())
	return nil
}

// Get returns the latest version of a parameter, in plain text.
func (s *Service) Get(name string) (Parameter, bool) {
	r, ok := s.records[key(name)]
	if !ok {
		return Parameter{}, false
	}
	return r.latest(), true
}

// List returns the parameters at any depth under path, by name.
func (s *Service) List(path string) []Parameter {
	var found []Parameter
	for _, r := range s.listings[listing{strings.TrimSuffix(path, "/"), true}] {
		found = append(found, r.latest())
	}
	slices.SortFunc(found, func(a, b Parameter) int { return cmp.Compare(a.Name, b.Name) })
	return found
}

func (s *Service) overwriting(name, value string) *putInput {
	previous, _ := s.Get(name)
	return &putInput{Name: name, Value: value, Type: cmp.Or(previous.Type, "String"), Overwrite: true}
}

// own finds a parameter that belongs to the account.
func (s *Service) own(name string) (*record, error) {
	r, ok := s.records[key(name)]
	if !ok || strings.HasPrefix(name, publicPrefix) {
		return nil, wire.Errorf("ParameterNotFound", "Parameter %s not found.", name)
	}
	return r, nil
}

func (s *Service) save(p Parameter) *record {
	k := key(p.Name)
	r, ok := s.records[k]
	if !ok {
		hash := fnv.New64()
		hash.Write([]byte(k))
		r = &record{rank: bits.Reverse64(hash.Sum64()), tags: map[string]string{}}
		s.records[k] = r
		for _, l := range listingsOf(k) {
			s.listings[l] = slices.Insert(s.listings[l], position(s.listings[l], r.rank), r)
		}
	}
	r.versions = append(r.versions, p)
	r.versions = r.versions[max(0, len(r.versions)-keptVersions):]
	return r
}

// position returns the index of the first record with at least that rank.
func position(records []*record, rank uint64) int {
	i, _ := slices.BinarySearchFunc(records, rank, func(r *record, rank uint64) int { return cmp.Compare(r.rank, rank) })
	return i
}

// listingsOf returns the listings in which a parameter appears. The account's
// root does not list public parameters.
func listingsOf(key string) []listing {
	found := []listing{{key[:strings.LastIndexByte(key, '/')], false}}
	for i, c := range key {
		if c == '/' && (i > 0 || !strings.HasPrefix(key, publicPrefix)) {
			found = append(found, listing{key[:i], true})
		}
	}
	return found
}

// key is the same for "x", "/x" and the ARN of either, which are one parameter.
func key(name string) string {
	if _, path, ok := strings.Cut(name, ":parameter/"); ok && strings.HasPrefix(name, "arn:") {
		name = path
	}
	return "/" + strings.TrimPrefix(name, "/")
}

func arn(home wire.Home, name string) string {
	if k := key(name); strings.HasPrefix(k, publicPrefix) {
		return "arn:" + wire.Partition + ":ssm:" + home.Region + "::parameter" + k
	}
	return home.ARN("ssm", "parameter"+key(name))
}

func (s *Service) announce(operation string, p Parameter) {
	detail := map[string]string{"name": p.Name, "type": p.Type, "operation": operation}
	if p.Description != "" {
		detail["description"] = p.Description
	}
	resources := []string{arn(s.network.Home, p.Name)}
	s.emit(wire.Event{Source: "aws.ssm", DetailType: "Parameter Store Change", Resources: resources, Detail: detail})
}
