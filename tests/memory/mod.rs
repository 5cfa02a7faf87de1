//! Storing, correcting, sharing and erasing memories.

mod anchors;
mod archives;
mod checkpoints;
mod erasing;
mod helpers;
mod interchange;
mod journal;
mod old_releases;
mod path_anchors;
mod provenance;
mod random_memories;
mod resume;
mod searching;
mod sharing;
mod sources;
mod unspaced_scripts;
mod writing;
