package llmtest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/jury/jury/internal/testenv"
)

// Tiny is the name of the model that the real servers hold. A token is a byte, and its context is 4,096.
const Tiny = "tiny"

// LlamaCpp starts llama-server, and returns its base_url.
func LlamaCpp(t testing.TB) string {
	program, dir, port := testenv.Program(t, "llama-server"), withTinyModel(t), freePort(t)
	command := exec.Command(program, "--offline", "--no-jinja", "--chat-template", "chatml", "--threads", "1", "--parallel", "1",
		"--host", "127.0.0.1", "--port", port, "--alias", Tiny, "-m", "tiny.gguf")
	command.Dir, command.Env = dir, []string{"HOME=" + dir}
	serve(t, command, "http://127.0.0.1:"+port+"/health")
	return "http://127.0.0.1:" + port + "/v1"
}

// Ollama starts ollama, and returns its base_url.
func Ollama(t testing.TB) string {
	program, dir, host := testenv.Program(t, "ollama"), withTinyModel(t), "127.0.0.1:"+freePort(t)
	ollama := func(args ...string) *exec.Cmd {
		command := exec.Command(program, args...)
		command.Dir, command.Env = dir, []string{
			"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "OLLAMA_HOST=" + host, "OLLAMA_NO_CLOUD=1", "OLLAMA_MODELS=" + filepath.Join(dir, "models"),
		}
		return command
	}
	serve(t, ollama("serve"), "http://"+host+"/api/version")
	if err := os.WriteFile(filepath.Join(dir, "Modelfile"), []byte("FROM ./tiny.gguf\nPARAMETER num_thread 1\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if out, err := ollama("create", Tiny, "-f", "Modelfile").CombinedOutput(); err != nil {
		t.Fatalf("ollama create: %v\n%s", err, out)
	}
	return "http://" + host
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// serve runs a server until the test ends, and returns once it is healthy.
func serve(t testing.TB, command *exec.Cmd, health string) {
	var log bytes.Buffer
	command.Stdout, command.Stderr, command.WaitDelay = &log, &log, 5*time.Second
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() { _ = command.Wait(); close(ended) }()
	t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt) // Ollama then stops its own children
		defer time.AfterFunc(10*time.Second, func() { _ = command.Process.Kill() }).Stop()
		if <-ended; t.Failed() {
			t.Logf("%s said:\n%s", command.Path, log.Bytes()[max(0, log.Len()-4000):])
		}
	})
	for deadline := time.After(2 * time.Minute); ; {
		if response, err := http.Get(health); err == nil {
			if response.Body.Close(); response.StatusCode == http.StatusOK {
				return
			}
		}
		select {
		case <-ended:
			t.Fatal("the server ended")
		case <-deadline:
			t.Fatal("the server did not start")
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// gguf writes the file format that both servers load.
type gguf struct{ bytes.Buffer }

// The types of a field.
const (
	ggufUint32 uint32 = 4
	ggufInt32  uint32 = 5
	ggufFloat  uint32 = 6
	ggufText   uint32 = 8
	ggufArray  uint32 = 9
)

func (g *gguf) put(values ...any) {
	for _, value := range values {
		switch value := value.(type) {
		case string:
			g.put(uint64(len(value)), []byte(value))
		case []string:
			for _, text := range value {
				g.put(text)
			}
		default:
			_ = binary.Write(g, binary.LittleEndian, value)
		}
	}
}

// withTinyModel makes a folder that holds tiny.gguf: one layer of random weights. It knows nothing,
// but a server can hold it to a schema.
func withTinyModel(t testing.TB) (dir string) {
	const width, hidden, alignment = 64, 128, 32
	tokens, kinds := []string{"<unk>", "<s>", "</s>"}, []int32{2, 3, 3}
	for b := range 256 {
		tokens, kinds = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(kinds, 6)
	}
	vocabulary := uint64(len(tokens))
	fields := [][]any{
		{"general.architecture", ggufText, "llama"},
		{"general.file_type", ggufUint32, uint32(0)},
		{"llama.context_length", ggufUint32, uint32(4096)},
		{"llama.embedding_length", ggufUint32, uint32(width)},
		{"llama.feed_forward_length", ggufUint32, uint32(hidden)},
		{"llama.block_count", ggufUint32, uint32(1)},
		{"llama.attention.head_count", ggufUint32, uint32(1)},
		{"llama.attention.head_count_kv", ggufUint32, uint32(1)},
		{"llama.attention.layer_norm_rms_epsilon", ggufFloat, float32(1e-5)},
		{"tokenizer.ggml.model", ggufText, "llama"},
		{"tokenizer.ggml.tokens", ggufArray, ggufText, vocabulary, tokens},
		{"tokenizer.ggml.scores", ggufArray, ggufFloat, vocabulary, make([]float32, vocabulary)},
		{"tokenizer.ggml.token_type", ggufArray, ggufInt32, vocabulary, kinds},
		{"tokenizer.chat_template", ggufText, "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}" +
			"{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"},
	}
	tensors := []struct {
		shape []uint64
		names []string
	}{
		{[]uint64{width, vocabulary}, []string{"token_embd", "output"}},
		{[]uint64{width}, []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"}},
		{[]uint64{width, width}, []string{"blk.0.attn_q", "blk.0.attn_k", "blk.0.attn_v", "blk.0.attn_output"}},
		{[]uint64{width, hidden}, []string{"blk.0.ffn_gate", "blk.0.ffn_up"}},
		{[]uint64{hidden, width}, []string{"blk.0.ffn_down"}},
	}
	var file, index, weights gguf
	count, random := uint64(0), rand.New(rand.NewPCG(1, 1))
	for _, group := range tensors {
		size := group.shape[0]
		if len(group.shape) > 1 {
			size *= group.shape[1]
		}
		for _, name := range group.names {
			index.put(name+".weight", uint32(len(group.shape)), group.shape, uint32(0), uint64(weights.Len()))
			for range size {
				weights.put(float32(random.NormFloat64() * 0.05))
			}
			count++
		}
	}
	file.put([]byte("GGUF"), uint32(3), count, uint64(len(fields)))
	for _, field := range fields {
		file.put(field...)
	}
	file.put(index.Bytes())
	file.put(make([]byte, -file.Len()&(alignment-1)), weights.Bytes())
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tiny.gguf"), file.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}
