/** Models to offer, by a short name. Any other Hub id works the same way, since all else is read from its files. */
export const STUDENTS = [
  { name: "qwen3-coder", label: "Qwen3-Coder 30B", id: "Qwen/Qwen3-Coder-30B-A3B-Instruct" },
  { name: "qwen3-thinking", label: "Qwen3-Thinking 30B", id: "Qwen/Qwen3-30B-A3B-Thinking-2507" },
  { name: "qwen3.5", label: "Qwen 3.5 35B", id: "Qwen/Qwen3.5-35B-A3B" },
  { name: "qwen3.5-4b", label: "Qwen 3.5 4B", id: "Qwen/Qwen3.5-4B" },
  { name: "qwen3.6", label: "Qwen 3.6 35B", id: "Qwen/Qwen3.6-35B-A3B" },
  { name: "nemotron", label: "Nemotron 3 Nano 30B", id: "nvidia/NVIDIA-Nemotron-3-Nano-30B-A3B-BF16" },
  { name: "glm-4.7", label: "GLM-4.7-Flash", id: "zai-org/GLM-4.7-Flash" },
  { name: "gpt-oss", label: "gpt-oss 20B", id: "openai/gpt-oss-20b" },
  { name: "llama-3", label: "Llama 3.1 8B", id: "meta-llama/Llama-3.1-8B-Instruct" },
] as const;

/** The Hub id for a short name, and any other text as it is. */
export const hubIdOf = (student: string): string =>
  STUDENTS.find(({ name }) => name === student.toLowerCase())?.id ?? student;
