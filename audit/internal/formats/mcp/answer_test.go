package mcp

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const twoTools = `{"jsonrpc":"2.0","id":7,"result":{"tools":[{"name":"search"},{"name":"buy"}],"nextCursor":""}}`

// busyStream has all that may come before an answer, which it splits over two data lines.
var busyStream = ": ready\n\nid: 1\ndata:\n\n" +
	`data: {"jsonrpc":"2.0","method":"notifications/message","params":{}}` + "\n\n" +
	`data: {"jsonrpc":"2.0","id":7,"method":"ping"}` + "\n\n" +
	`data: {"jsonrpc":"2.0","id":6,"result":{"tools":[]}}` + "\n\n" +
	"event: message\ndata: " + strings.Replace(twoTools, `"result"`, "\ndata:\"result\"", 1) + "\n\n"

func TestReadAnswer(t *testing.T) {
	for _, body := range []string{
		twoTools, "\ufeff" + twoTools, busyStream, "data: " + twoTools,
		strings.Replace(twoTools, "7", `"7"`, 1),
		"data: " + strings.Replace(twoTools, `"buy"`, `"buy","description":"`+strings.Repeat("long ", 30_000)+`"`, 1) + "\n\n",
	} {
		answer, found := ReadAnswer([]byte(body), 7)
		if !found || !slices.Equal(answer.Tools, []string{"search", "buy"}) || answer.NextCursor == nil {
			t.Errorf("%.200q: got %+v, %v", body, answer, found)
		}
	}
	for _, body := range []string{
		"", "<html>", `{"error":"not found"}`, `{"error":{"code":404}}`, `{"id":7}`,
		strings.Replace(twoTools, "7", "8", 1),
	} {
		if answer, found := ReadAnswer([]byte(body), 7); found {
			t.Errorf("%q: found %+v", body, answer)
		}
	}
}

func TestErrors(t *testing.T) {
	for body, protected := range map[string]bool{
		`{"jsonrpc":"2.0","id":7,"error":{"code":-32001,"message":"No","data":{"code":"invalid_profile_url"}}}`: true,
		`{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"Unauthorized","data":"sign in"}}`:         true,
		`{"jsonrpc":"2.0","id":"server-error","error":{"code":-32001,"message":"Session not found"}}`:           false,
	} {
		answer, found := ReadAnswer([]byte(body), 7)
		if !found || answer.Error == nil || answer.Error.WantsCredentials() != protected {
			t.Errorf("%s: got %+v, %v", body, answer.Error, found)
		}
	}
}

func TestAStreamIsAnsweredAtTheSamePlaceHoweverItIsSplit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll(busyStream, "\n", lineEnd)
		complete := len(text) - len(lineEnd) + 1
		text += ": more" + lineEnd
		for range 200 {
			stream := Stream{ID: 7}
			for n := 0; n < len(text); {
				n = min(len(text), n+1+random.IntN(9))
				got := stream.Answered([]byte(text[:n]))
				if got != (n >= complete) {
					t.Fatalf("with %q, after %d of %d bytes: answered is %v", lineEnd, n, complete, got)
				}
			}
		}
	}
}

func TestAStreamStartsAfreshOnARetry(t *testing.T) {
	for _, first := range []string{"Slow down\n", strings.Repeat("Slow down\n", 100)} {
		stream := Stream{ID: 7}
		answeredFirst := stream.Answered([]byte(first))
		answeredRetry := stream.Answered([]byte("data: " + twoTools + "\n\n"))
		if answeredFirst || !answeredRetry {
			t.Errorf("after %d bytes of another reply, the answer was missed", len(first))
		}
	}
}
