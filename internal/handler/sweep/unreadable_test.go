package sweep_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend/internal/sim/handlertest"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// These operations are of a kind that a later release might add, and in a phase that no recycle has.
const (
	unknownOperation    = `{"change": {"kind": "migrate"}, "phase": "draining", "detail": {}}`
	impossibleOperation = `{"change": {"kind": "recycle"}, "phase": "held", "parkedIn": "done", "detail": {}}`
)

func plant(t *testing.T, a handlertest.Account, key, body string) {
	t.Helper()
	text := func(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }
	item := map[string]types.AttributeValue{
		"pk": text("groups"), "sk": text(key), "v": &types.AttributeValueMemberN{Value: "2"}, "body": text(body),
	}
	_, err := dynamodb.NewFromConfig(a.Network.Config()).PutItem(t.Context(),
		&dynamodb.PutItemInput{TableName: &a.Stack.Tables[0].Name, Item: item})
	simtest.Must(t, err)
}

func TestOneGroupsStateDoesNotEndTheSweep(t *testing.T) {
	t.Parallel()
	for logged, body := range map[string]string{"does not know the kind": unknownOperation, "panicked": impossibleOperation} {
		a := handlertest.Start(t, handlertest.Fleet(1, 3)+enrolled)
		simtest.Must(t, a.RunUntil(quiet))
		plant(t, a, "c0/g0/parked", body)
		simtest.Must(t, a.RunUntil(7*time.Minute))
		m := a.Metrics()
		simtest.Equal(t, logged+": the unserved groups", m["GroupsUnserved Stack=nodetend"], []float64{0, 1})
		simtest.Equal(t, logged+": the idle groups", m["Groups Stack=nodetend State=idle"], []float64{3, 2})
		simtest.Equal(t, logged+": whether that is logged", a.Logged("c0/g0", logged), true)
	}
}

func TestAnUnreadableStateHoldsTheUpdatesThatItCouldBeHolding(t *testing.T) {
	t.Parallel()
	const world = `
groups:
  dev/bad: {size: 1/1/2}
  dev/near: {size: 1/1/2}
  test/web: {size: 1/1/2, release: 1.33.8-20260304}
  prod/web: {size: 1/1/2}
  prod/api: {size: 1/1/2}
parameters:
  /nodetend/_defaults/enroll: on
  /nodetend/_defaults/concurrency: 5
  /nodetend/_defaults/on-alarm: ON-ALARM
  /nodetend/test/web/after: dev/*
  /nodetend/prod/web/after: test/web
  /nodetend/prod/web/soak: 1m
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - at: 2m
    put:
      /nodetend/dev/near/max: 3
      /nodetend/dev/near/release: 1.33.8-20260304
      /nodetend/prod/web/release: 1.33.8-20260304
      /nodetend/prod/api/release: 1.33.8-20260304`
	for onAlarm, want := range map[string]map[string]int{
		"notify": {"dev/near": 0, "prod/web": 0, "prod/api": 1},
		"halt":   {"dev/near": 0, "prod/web": 0, "prod/api": 0},
	} {
		a := handlertest.Start(t, strings.Replace(world, "ON-ALARM", onAlarm, 1))
		simtest.Must(t, a.RunUntil(quiet))
		plant(t, a, "dev/bad/operation", unknownOperation)
		simtest.Must(t, a.RunUntil(quietUntil))
		groups := a.Report().Groups
		for name, updates := range want {
			simtest.Equal(t, onAlarm+": the updates of "+name, len(groups[name].Updates), updates)
			simtest.Equal(t, onAlarm+": a notice for "+name, a.Logged(name, "Update Blocked", "state of dev/bad"), updates == 0)
		}
		simtest.Equal(t, onAlarm+": the size edit of a held group", a.Logged("dev/near", "Scaled"), true)
	}
}

func TestAnUnreadableStateTakesASlotFromARollback(t *testing.T) {
	t.Parallel()
	for planted, want := range map[string]int{"dev/bad/operation": 0, "other/bad/operation": 1} {
		a := handlertest.Start(t, `
groups: {dev/bad: {size: 1/1/2}, dev/web: {size: 1/1/2, release: 1.33.8-20260304}}
steps: [{at: 2m, put: {/nodetend/dev/web/release: 1.33.8-20260115}}]`)
		simtest.Must(t, a.RunUntil(quiet))
		plant(t, a, planted, "{") // Nothing of this one shows that it holds a slot.
		simtest.Must(t, a.RunUntil(quietUntil))
		simtest.Equal(t, "the rollbacks beside "+planted, len(a.Report().Groups["dev/web"].Updates), want)
	}
}
