//! Writes a state whose deprecated types have their `_v1` names, and the `moved.tf` that guards it.

mod support;

use std::process::ExitCode;

use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::tooling;

const HELP: &str = "migrate STATE DIR
Writes DIR/terraform.tfstate, with deprecated types under their _v1 names, and DIR/moved.tf.
Prints the renames to make in the configuration. Put moved.tf in the root module before you plan.";

fn main() -> ExitCode {
    support::program(HELP, |args| {
        let [path, folder] = args.files else { return Err(args.misuse()) };
        let text = support::read(path)?;
        let mut file = StateFile::parse(&text)?;
        let moves = tooling::migrate(&mut file)?;

        // The guard goes first, so that the new state is never there without it.
        let state = file.to_json()?;
        support::write_all(
            folder,
            &[("moved.tf", &moves.moved_blocks), ("terraform.tfstate", &state)],
        )?;
        let exit = support::report_notes(&moves.notes);
        if moves.renames.is_empty() {
            support::report("nothing was moved");
        }
        for rename in &moves.renames {
            support::print(&format!("rename {} to {}\n", rename.from, rename.to))?;
        }
        Ok(exit)
    })
}
