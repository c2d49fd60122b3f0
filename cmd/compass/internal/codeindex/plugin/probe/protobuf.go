package probe

import (
	"fmt"
	"strings"

	"github.com/emicklei/proto"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
)

func readProtobuf(name, text string) ([]plugin.Symbol, error) {
	parser := proto.NewParser(strings.NewReader(text))
	parser.Filename(name)
	file, err := parser.Parse()
	if err != nil {
		return nil, err
	}
	return protoSymbols(file.Elements), nil
}

func protoSymbols(elements []proto.Visitee) (symbols []plugin.Symbol) {
	add := func(s plugin.Symbol, comments ...*proto.Comment) {
		for _, comment := range comments {
			if comment != nil && s.Doc == "" {
				s.Doc = firstParagraph(strings.Join(comment.Lines, "\n"))
			}
		}
		symbols = append(symbols, s)
	}
	field := func(f *proto.Field, written string) {
		add(plugin.Symbol{
			Name: f.Name, Kind: "field", Line: f.Position.Line, TypeAnnotation: written, Signature: fmt.Sprintf("%s %s = %d", written, f.Name, f.Sequence),
		}, f.Comment, f.InlineComment)
	}
	block := func(kind, name string, line int, comment *proto.Comment, elements []proto.Visitee) {
		add(plugin.Symbol{Name: name, Kind: kind, Line: line, Signature: kind + " " + name, Members: protoSymbols(elements)}, comment)
	}
	for _, element := range elements {
		switch e := element.(type) {
		case *proto.Service:
			block("service", e.Name, e.Position.Line, e.Comment, e.Elements)
		case *proto.Message:
			block("message", e.Name, e.Position.Line, e.Comment, e.Elements)
		case *proto.Enum:
			block("enum", e.Name, e.Position.Line, e.Comment, e.Elements)
		case *proto.Oneof:
			symbols = append(symbols, protoSymbols(e.Elements)...)
		case *proto.RPC:
			request, response := when(e.StreamsRequest, "stream ")+e.RequestType, when(e.StreamsReturns, "stream ")+e.ReturnsType
			add(plugin.Symbol{
				Name: e.Name, Kind: "rpc", Line: e.Position.Line, Params: []plugin.Param{{Name: "request", Type: request}}, ReturnType: response,
				Signature: fmt.Sprintf("rpc %s(%s) returns (%s)", e.Name, request, response),
			}, e.Comment, e.InlineComment)
		case *proto.NormalField:
			field(e.Field, when(e.Repeated, "repeated ")+when(e.Optional, "optional ")+when(e.Required, "required ")+e.Type)
		case *proto.OneOfField:
			field(e.Field, e.Type)
		case *proto.MapField:
			field(e.Field, fmt.Sprintf("map<%s, %s>", e.KeyType, e.Type))
		case *proto.EnumField:
			add(plugin.Symbol{Name: e.Name, Kind: "field", Line: e.Position.Line, Signature: fmt.Sprintf("%s = %d", e.Name, e.Integer)}, e.Comment, e.InlineComment)
		}
	}
	return symbols
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
