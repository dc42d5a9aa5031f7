package dynamodb_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	ddb "github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend/internal/sim/dynamodb"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

type item = map[string]types.AttributeValue

var table = new("state")

func text(s string) types.AttributeValue   { return &types.AttributeValueMemberS{Value: s} }
func number(n string) types.AttributeValue { return &types.AttributeValueMemberN{Value: n} }
func key(sort string) item                 { return item{"pk": text("p"), "sk": text(sort)} }

// valuesOf makes each placeholder in an expression stand for itself: :7 is a number and :b a string.
func valuesOf(expression string) item {
	values := item{}
	for _, match := range regexp.MustCompile(`:(\d+)|:(\w+)`).FindAllStringSubmatch(expression, -1) {
		values[match[0]] = text(match[2])
		if match[1] != "" {
			values[match[0]] = number(match[1])
		}
	}
	if len(values) == 0 {
		return nil
	}
	return values
}

type fixture struct {
	*ddb.Client

	network *wire.Network
	service *dynamodb.Service
}

func setUp(t *testing.T) fixture {
	t.Helper()
	n := wire.New(simtest.Engine(t))
	s := dynamodb.New(n.Engine())
	n.Register(s)
	s.CreateTable(stack.Table{Resource: stack.Resource{Name: *table}, PartitionKey: "pk", SortKey: "sk", TimeToLive: "expires"})
	return fixture{ddb.NewFromConfig(n.Config()), n, s}
}

func (f fixture) update(t *testing.T, sort, expression string) error {
	t.Helper()
	_, err := f.UpdateItem(t.Context(), &ddb.UpdateItemInput{
		TableName: table, Key: key(sort), UpdateExpression: &expression, ExpressionAttributeValues: valuesOf(expression),
	})
	return err
}

func TestConditions(t *testing.T) {
	const failed, invalid = "ConditionalCheckFailedException", "ValidationException"
	for condition, want := range map[string]string{
		"n = :10 AND who = :me":          "",
		"n > :9 and n <= :10":            "",
		"n < :10":                        failed,
		"n = :me":                        failed,
		"gone <> :1":                     "",
		"gone < :1":                      failed,
		"n = :10 OR n = :1 AND n = :2":   "",
		"(n = :10 OR n = :1) AND n = :2": failed,
		"NOT attribute_exists(gone) AND n IN (:10)": "",
		"attribute_not_exists(pk)":                  failed,
		"n BETWEEN :9 AND :11":                      "",
		"begins_with(who, :m)":                      "",
		"n BETWEEN :11 AND :9":                      invalid,
		"owner = :me":                               invalid,
		"#who = :me":                                invalid,
		"((n = :10))":                               invalid,
		"n = :10 AND":                               invalid,
		"":                                          invalid,
		"contains(who, :m)":                         "NotImplemented",
		"who.given = :m":                            "NotImplemented",
	} {
		f := setUp(t)
		simtest.Must(t, f.update(t, "a", "SET n = :10, who = :me"))
		_, err := f.DeleteItem(t.Context(), &ddb.DeleteItemInput{
			TableName: table, Key: key("a"), ConditionExpression: &condition, ExpressionAttributeValues: valuesOf(condition),
		})
		simtest.Equal(t, condition, simtest.Code(err), want)
		simtest.Equal(t, condition+" deletes", len(f.service.Items(*table)) == 0, want == "")
	}
}

func TestUpdates(t *testing.T) {
	f := setUp(t)
	simtest.Must(t, f.update(t, "a", "SET a = :1, b = :x ADD n :2"))
	simtest.Must(t, f.update(t, "a", "ADD n :3 SET a = if_not_exists(a, :7) + n, c = if_not_exists(c, :y) REMOVE b"))
	for _, bad := range []string{"SET sk = :b", "SET a = :1, a = :2", "SET a = gone", "ADD c :1", "SET a = :1 SET b = :1", ""} {
		simtest.Equal(t, bad, simtest.Code(f.update(t, "a", bad)), "ValidationException")
	}
	_, err := f.PutItem(t.Context(), &ddb.PutItemInput{TableName: table, Item: key("a"), ExpressionAttributeValues: valuesOf(":1")})
	simtest.Mentions(t, err, "unused")
	simtest.Equal(t, "item", f.service.Item(*table, "p", "a"), dynamodb.Item{
		"pk": {S: new("p")}, "sk": {S: new("a")}, "a": {N: new("3")}, "c": {S: new("y")}, "n": {N: new("5")},
	})
}

func TestQuery(t *testing.T) {
	f := setUp(t)
	for _, sort := range []string{"c", "a", "bb", "b", "d"} {
		simtest.Must(t, f.update(t, sort, "SET n = :1"))
	}
	for _, c := range []struct {
		condition string
		forward   bool
		want      string
	}{
		{"pk = :p", true, "a b |bb c |d |"},
		{"pk = :p", false, "d c |bb b |a |"},
		{"pk = :p AND begins_with(sk, :b)", true, "b bb ||"},
		{"sk BETWEEN :b AND :c AND pk = :p", false, "c bb |b |"},
		{"pk = :p AND sk > :c", true, "d |"},
		{"pk = :p AND sk < :b", true, "a |"},
		{"pk = :q", true, "|"},
	} {
		var got strings.Builder
		pages := ddb.NewQueryPaginator(f, &ddb.QueryInput{
			TableName: table, KeyConditionExpression: &c.condition, ExpressionAttributeValues: valuesOf(c.condition),
			Limit: new(int32(2)), ScanIndexForward: &c.forward, ConsistentRead: new(true),
		})
		for pages.HasMorePages() {
			page, err := pages.NextPage(t.Context())
			simtest.Must(t, err)
			for _, found := range page.Items {
				got.WriteString(found["sk"].(*types.AttributeValueMemberS).Value + " ")
			}
			got.WriteString("|")
		}
		simtest.Equal(t, c.condition, got.String(), c.want)
	}
}

func TestSizeLimitsAndUnits(t *testing.T) {
	f := setUp(t)
	put := func(sort string, kib int) error {
		large := key(sort)
		large["v"] = text(strings.Repeat("x", kib<<10))
		_, err := f.PutItem(t.Context(), &ddb.PutItemInput{TableName: table, Item: large})
		return err
	}
	simtest.Mentions(t, put("a", 400), "size")
	simtest.Must(t, errors.Join(put("a", 399), put("b", 399), put("c", 399), put("d", 399)))
	page, err := f.Query(t.Context(), &ddb.QueryInput{
		TableName: table, KeyConditionExpression: new("pk = :p"), ExpressionAttributeValues: valuesOf(":p"), ConsistentRead: new(true),
	})
	simtest.Must(t, err)
	simtest.Equal(t, "items in a page", page.Count, 3)
	simtest.Equal(t, "usage", f.service.Usage(), dynamodb.Usage{ReadUnits: 300, WriteUnits: 1600})
}

func TestOnlyAConsistentReadAlwaysSeesAFreshWrite(t *testing.T) {
	f := setUp(t)
	simtest.Must(t, f.update(t, "a", "SET n = :1"))
	missed := map[bool]bool{}
	for i := range 40 {
		consistent := i%2 == 0
		out, err := f.GetItem(t.Context(), &ddb.GetItemInput{TableName: table, Key: key("a"), ConsistentRead: &consistent})
		simtest.Must(t, err)
		missed[consistent] = missed[consistent] || out.Item == nil
	}
	simtest.Equal(t, "missed, by consistency", missed, map[bool]bool{true: false, false: true})
}

func TestTransactionsAreAtomicAndIdempotent(t *testing.T) {
	f := setUp(t)
	var needs []string
	f.network.Observe(func(x wire.Exchange) {
		needs = nil
		for _, p := range x.Call.Permissions() {
			needs = append(needs, p.Action)
		}
	})
	transact := func(token, put, check string) error {
		items := []types.TransactWriteItem{
			{Put: &types.Put{TableName: table, Item: key(put), ConditionExpression: new("attribute_not_exists(pk)")}},
			{ConditionCheck: &types.ConditionCheck{TableName: table, Key: key(check), ConditionExpression: new("attribute_exists(pk)")}},
		}
		_, err := f.TransactWriteItems(t.Context(), &ddb.TransactWriteItemsInput{ClientRequestToken: &token, TransactItems: items})
		return err
	}
	cancelled, ok := errors.AsType[*types.TransactionCanceledException](transact("1", "a", "lease"))
	if !ok {
		t.Fatal("the transaction was not cancelled")
	}
	reasons := *cancelled.CancellationReasons[0].Code + " " + *cancelled.CancellationReasons[1].Code
	simtest.Equal(t, "reasons", reasons, "None ConditionalCheckFailed")
	simtest.Equal(t, "items", len(f.service.Items(*table)), 0)
	simtest.Equal(t, "permissions", needs, []string{"dynamodb:PutItem", "dynamodb:ConditionCheckItem"})

	simtest.Must(t, f.update(t, "lease", "SET n = :1"))
	simtest.Must(t, transact("2", "a", "lease"))
	simtest.Must(t, transact("2", "a", "lease"))
	simtest.Equal(t, "a reused token", simtest.Code(transact("2", "b", "lease")), "IdempotentParameterMismatchException")
	simtest.Mentions(t, transact("3", "b", "b"), "multiple operations on one item")
}

func TestExpiryAndLoss(t *testing.T) {
	f := setUp(t)
	simtest.Must(t, f.update(t, "kept", "SET n = :1"))
	simtest.Must(t, f.update(t, "expiring", "SET expires = :1772442000")) // simtest.Start
	simtest.Must(t, f.network.Engine().RunFor(24*time.Hour))
	simtest.Equal(t, "items a day after expiry", len(f.service.Items(*table)), 2)
	simtest.Must(t, f.network.Engine().RunFor(24*time.Hour))
	simtest.Equal(t, "items two days after", len(f.service.Items(*table)), 1)

	f.service.Lose(*table)
	out, err := f.DescribeTable(t.Context(), &ddb.DescribeTableInput{TableName: table})
	simtest.Must(t, err)
	simtest.Equal(t, "created", *out.Table.CreationDateTime, f.network.Engine().Now())
	simtest.Equal(t, "items after the loss", len(f.service.Items(*table)), 0)
}
