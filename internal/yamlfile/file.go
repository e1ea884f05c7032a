// Package yamlfile reads the YAML files that people write by hand. It is strict
// about what they mean and tolerant of how they were saved, and each of its
// errors is bad input that names the file and the line.
package yamlfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sitewave-project/sitewave/internal/badinput"
)

// maxValues bounds a file's lines and commas, and what its aliases expand to.
// The parser needs some 200 bytes for each value, however short its text.
const maxValues = 8_000_000

// File is a parsed YAML document. As a [Value] it is the document's root.
type File struct {
	Value
	Text string // as UTF-8, with "\n" line ends and no byte-order mark
}

// Read reads and parses the file at path, unless it has more than limit bytes.
func Read(path string, limit int64) (*File, error) {
	data, err := ReadBytes(path, limit)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// ReadBytes is [Read] without the parsing.
func ReadBytes(path string, limit int64) ([]byte, error) {
	tooLarge := badinput.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, badinput.Errorf("%s: no such file", path)
	}
	if err != nil {
		return nil, badinput.Errorf("%w", err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1)) // a pipe has no size
	if err != nil {
		return nil, badinput.Errorf("%w", err)
	}
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, nil
}

// Parse parses a file's content. Errors call the file by name.
func Parse(name string, data []byte) (*File, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil {
		return nil, badinput.Errorf("%s: %w", name, err)
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")

	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return nil, badinput.Errorf("%s:%d: this is not UTF-8 text; save the file as UTF-8", name, number)
		}
	}
	if number+strings.Count(text, ",") > maxValues {
		return nil, badinput.Errorf("%s has more than the limit of %d lines and commas", name, maxValues)
	}
	root, err := parseDocument(name, text)
	if err != nil {
		return nil, err
	}
	if _, err := inspect(name, root, map[*yaml.Node]int{}); err != nil {
		return nil, err
	}
	return &File{Value: Value{file: name, node: root, line: root.Line}, Text: text}, nil
}

// parseDocument returns the root of the text's one document. Empty documents around it are passed over.
func parseDocument(name, text string) (*yaml.Node, error) {
	var root *yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, badinput.Errorf("%s is empty", name)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(name, text, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
			continue
		case root != nil:
			return nil, badinput.Errorf("%s:%d: a second document begins here; remove the --- line", name, document.Line)
		default:
			root = document.Content[0]
		}
	}
}

var parserMessage = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// syntaxError rewords the parser's error, and points to an invisible cause where it finds one.
func syntaxError(name, text string, err error) error {
	match := parserMessage.FindStringSubmatch(err.Error())
	if match == nil {
		return badinput.Errorf("%s: %w", name, err)
	}
	blamed, _ := strconv.Atoi(match[1]) // the parser gives no number for the first line
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number < blamed-1 || number > blamed+2 {
			continue
		}
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t\u00a0"))]
		switch {
		case strings.Contains(indent, "\t"):
			return badinput.Errorf("%s:%d: this line is indented with a tab; YAML needs spaces", name, number)
		case strings.Contains(indent, "\u00a0"), strings.Contains(line, ":\u00a0"), strings.Contains(line, "-\u00a0"):
			return badinput.Errorf("%s:%d: this line has a no-break space; type an ordinary one", name, number)
		case strings.HasPrefix(line, "```"):
			return badinput.Errorf("%s:%d: remove the ``` lines around the text", name, number)
		}
	}
	const advice = `check the indentation, and put quotes around text with ": " in it`
	return badinput.Errorf("%s:%d: not valid YAML: %s; %s", name, max(blamed, 1), match[2], advice)
}

// inspect refuses repeated keys and aliases that expand without bound. It returns
// the number of values that node stands for, and notes that of each anchor in sizes.
func inspect(name string, node *yaml.Node, sizes map[*yaml.Node]int) (int, error) {
	if node.Kind == yaml.AliasNode {
		size, closed := sizes[node.Alias]
		if !closed {
			return 0, badinput.Errorf("%s:%d: the alias *%s stands inside its own anchor", name, node.Line, node.Value)
		}
		return size, nil
	}
	if node.Kind == yaml.MappingNode {
		lines := map[string]int{}
		for i := 0; i < len(node.Content); i += 2 {
			key := node.Content[i]
			if first, repeated := lines[key.Value]; repeated {
				return 0, badinput.Errorf("%s:%d: %q is repeated; it is already set on line %d", name, key.Line, key.Value, first)
			}
			lines[key.Value] = key.Line
		}
	}
	total := 1
	for _, child := range node.Content {
		size, err := inspect(name, child, sizes)
		if err != nil {
			return 0, err
		}
		total += size
		if total > 2*maxValues { // a line holds a key and its value
			return 0, badinput.Errorf("%s:%d: the file expands to more than the limit of %d values", name, child.Line, maxValues)
		}
	}
	if node.Anchor != "" {
		sizes[node] = total
	}
	return total, nil
}
