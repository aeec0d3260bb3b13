// All of a lesson's executable but the student's file. The rest is in the library of its check.

extern "C" int LADDER_ENTRY(int argc, char** argv);

int main(int argc, char** argv) { return LADDER_ENTRY(argc, argv); }
