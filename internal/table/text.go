package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

var errUnclosedQuote = errors.New(`a cell opens with " and is never closed`)

// textCandidates returns a candidate for each usual separator.
func textCandidates(name string, content *io.SectionReader) []candidate {
	var candidates []candidate
	for _, separator := range []string{",", "\t", ";", "|"} {
		candidates = append(candidates, candidate{name: name, rows: textRows(name, content, separator)})
	}
	return candidates
}

var errTooManyLines = errors.New("too many lines")

// lineLimit is a writer that fails with errTooManyLines once it has been given more line ends than its limit.
type lineLimit struct {
	limit   int
	feeds   int
	returns int // old Macs end a line with this alone
}

func (l *lineLimit) Write(p []byte) (int, error) {
	l.feeds += bytes.Count(p, []byte{'\n'})
	l.returns += bytes.Count(p, []byte{'\r'})
	if max(l.feeds, l.returns) > l.limit {
		return 0, errTooManyLines
	}
	return len(p), nil
}

// textRows does not use encoding/csv, which counts no empty rows, and either refuses
// the quote in `12" records` or lets an unclosed one swallow the rest of the file.
func textRows(name string, content *io.SectionReader, separator string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		decoded := transform.NewReader(fromTop(content), unicode.BOMOverride(encoding.Nop.NewDecoder()))
		lines := bufio.NewScanner(decoded)
		lines.Buffer(make([]byte, 64<<10), maxRowBytes)
		lines.Split(scanLines)
		for number := 1; ; number++ {
			cells, err := nextRow(lines, separator)
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(Row{}, rowError(name, number, "%w", err))
				return
			}
			for i, cell := range cells {
				cells[i] = safetext.UnguardCell(cell)
			}
			if number == 1 && strings.HasPrefix(cells[0], "sep=") {
				continue // Excel's hint at the separator
			}
			cells = tidy(cells)
			if len(cells) > 0 && !yield(Row{Number: number, Cells: cells}, nil) {
				return
			}
		}
	}
}

// scanLines splits at "\n", "\r\n" and a lone "\r".
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 || end == len(data)-1:
		return bufio.ScanLines(data, atEOF)
	case data[end] == '\r' && data[end+1] == '\n':
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

func nextLine(lines *bufio.Scanner) (string, error) {
	if !lines.Scan() {
		return "", whyNoLine(lines)
	}
	if !utf8.Valid(lines.Bytes()) || bytes.IndexByte(lines.Bytes(), 0) >= 0 {
		return "", errors.New(`this is not UTF-8 text; save the file as "CSV UTF-8" or as .xlsx`)
	}
	return lines.Text(), nil
}

func whyNoLine(lines *bufio.Scanner) error {
	err := lines.Err()
	switch {
	case err == nil:
		return io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return errors.New("the row is longer than the limit of 1 MiB")
	}
	return err
}

func nextRow(lines *bufio.Scanner, separator string) ([]string, error) {
	rest, err := nextLine(lines)
	if err != nil {
		return nil, err
	}
	cells := make([]string, 0, strings.Count(rest, separator)+1)
	for more := true; more; {
		var quoted, plain string
		if inside, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); ok {
			quoted, rest, err = unquote(lines, inside, separator)
			if err != nil {
				return nil, err
			}
		}
		plain, rest, more = strings.Cut(rest, separator)
		cells = append(cells, quoted+plain)
		if len(cells) > maxColumns {
			return nil, errors.New("the row has more than the limit of 16384 cells")
		}
	}
	return cells, nil
}

// unquote reads a cell from after its opening quote, over as many lines as it takes. It returns the rest of the last line too.
func unquote(lines *bufio.Scanner, text, separator string) (cell, rest string, err error) {
	var out strings.Builder
	spansLines := false
	for out.Len() < maxRowBytes {
		before, after, hasQuote := strings.Cut(text, `"`)
		out.WriteString(before)
		switch {
		case !hasQuote:
			out.WriteByte('\n')
			spansLines = true
			text, err = nextLine(lines)
			if errors.Is(err, io.EOF) {
				return "", "", errUnclosedQuote
			}
			if err != nil {
				return "", "", err
			}
		case strings.HasPrefix(after, `"`): // a doubled quote stands for one
			out.WriteByte('"')
			text = after[1:]
		case spansLines && !endsCell(after, separator): // this quote opens a later cell
			return "", "", errUnclosedQuote
		default:
			return out.String(), after, nil
		}
	}
	return "", "", errUnclosedQuote
}

// endsCell reports whether only spaces stand before the next separator or the end of the line.
func endsCell(text, separator string) bool {
	text = strings.TrimLeft(text, " ")
	return text == "" || strings.HasPrefix(text, separator)
}
