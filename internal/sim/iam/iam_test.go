package iam_test

import (
	"encoding/json"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

func TestAllows(t *testing.T) {
	var policy iam.Policy
	simtest.Must(t, json.Unmarshal([]byte(`[
		{"Effect": "Allow", "Action": ["eks:describe*"], "Resource": "group/*/w?b"},
		{"Effect": "Allow", "Action": "a:Tagged", "Resource": "*", "Condition": {"Null": {"Tag": false}}},
		{"Effect": "Allow", "Action": "a:Equal", "Resource": "*", "Condition": {"StringEquals": {"tag": ["x", "y*"]}}},
		{"Effect": "Allow", "Action": "a:Like", "Resource": "*", "Condition": {"StringLike": {"tag": "y*"}}},
		{"Effect": "Allow", "Action": "a:All", "Resource": "*", "Condition": {"ForAllValues:StringLike": {"tag": "y*"}}},
		{"Effect": "Allow", "Action": "a:Only", "Resource": "*", "Condition": {"ForAllValues:StringEquals": {"tag": "y*"}}}
	]`), &policy))
	simtest.Must(t, policy.Validate())

	for _, c := range []struct {
		action, resource string
		tag              []string
		want             bool
	}{
		{"eks:DescribeNodegroup", "group/a/b/web", nil, true},
		{"eks:DescribeNodegroup", "group/a/web2", nil, false},
		{"eks:DescribeNodegroup", "Group/a/web", nil, false},
		{"eks:DescribeNodegroup", "*", nil, false},
		{"eks:DeleteNodegroup", "group/a/web", nil, false},
		{"a:Tagged", "r", []string{"x"}, true},
		{"a:Tagged", "r", nil, false},
		{"a:Equal", "r", []string{"x"}, true},
		{"a:Equal", "r", []string{"yes"}, false},
		{"a:Like", "r", []string{"yes"}, true},
		{"a:Like", "r", nil, false},
		{"a:All", "r", nil, true},
		{"a:All", "r", []string{"y", "yes"}, true},
		{"a:All", "r", []string{"yes", "no"}, false},
		{"a:Only", "r", []string{"y*"}, true},
		{"a:Only", "r", []string{"y*", "yes"}, false},
	} {
		request := wire.Permission{Action: c.action, Resource: c.resource, Conditions: map[string][]string{"tag": c.tag}}
		if got := policy.Allows(request); got != c.want {
			t.Errorf("Allows(%v) = %v", request, got)
		}
	}
}
