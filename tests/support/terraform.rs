//! A scratch folder in which to run Terraform or OpenTofu, as `.ci/stack.sh` provides them.
#![allow(dead_code, unreachable_pub)]

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value as Json;

pub struct Folder {
    pub path: PathBuf,
    pub program: &'static str,
    pub env: Vec<(&'static str, String)>,
}

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// Providers come from the stack's mirror, and from `plugins` in the folder.
    pub fn new(program: &'static str, name: &str) -> Self {
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{program}-{name}"));
        let _ = std::fs::remove_dir_all(&path);
        std::fs::create_dir_all(path.join("plugins")).unwrap();
        let shared = std::env::var("PROVIDER_MIRROR").expect("run this test through .ci/stack.sh");
        let mirror = |path: String| format!("filesystem_mirror {{ path = {path:?} }}");
        let (own, settings) = (
            path.join("plugins").display().to_string(),
            path.join("cli.tfrc").display().to_string(),
        );
        let folder = Self { path, program, env: vec![("TF_CLI_CONFIG_FILE", settings)] };
        folder.write(
            "cli.tfrc",
            &format!("provider_installation {{\n{}\n{}\n}}\n", mirror(shared), mirror(own)),
        );
        folder
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path.join(name)).unwrap_or_default()
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(self.program);
        command
            .current_dir(&self.path)
            .envs(self.env.iter().cloned())
            .env("TF_CLI_ARGS", "-no-color");
        command.args(args.split(' '));
        command
    }

    pub fn try_run(&self, args: &str, input: &str) -> Outcome {
        run(&mut self.command(args), input)
    }

    #[track_caller]
    pub fn run(&self, args: &str) -> String {
        self.try_run(args, "").expect_success()
    }

    #[track_caller]
    pub fn json(&self, args: &str) -> Json {
        serde_json::from_str(&self.run(args)).unwrap()
    }

    #[track_caller]
    pub fn assert_no_changes(&self) {
        assert!(self.run("plan -detailed-exitcode").contains("No changes"));
    }
}

impl Outcome {
    #[track_caller]
    pub fn expect_success(self) -> String {
        assert_eq!(self.code, 0, "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }
}

#[track_caller]
pub fn kubectl(args: &str, input: &str) -> String {
    run(Command::new("kubectl").args(args.split(' ')), input).expect_success()
}

fn run(command: &mut Command, input: &str) -> Outcome {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}
