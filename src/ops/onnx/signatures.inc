// Derived from onnx 1.24.0 (Apache-2.0) by schemas/onnx_signatures.py. Do not edit.
// clang-format off
// NOLINTBEGIN
constexpr int kNewestStandardOpset = 29;
constexpr int kNewestMachineLearningOpset = 5;
using enum Presence;
constexpr TypeSet kTypes0 = 0xc02;
constexpr TypeSet kTypes1 = 0x3cfe;
constexpr TypeSet kTypes2 = 0x13cfe;
constexpr TypeSet kTypes3 = 0x10c02;
constexpr TypeSet kTypes4 = 0x3cc2;
constexpr TypeSet kTypes5 = 0x13cc2;
constexpr TypeSet kTypes6 = 0x80;
constexpr TypeSet kTypes7 = 0x200;
constexpr TypeSet kTypes8 = 0x13efe;
constexpr TypeSet kTypes9 = 0x7fffefe;
constexpr TypeSet kTypes10 = 0x3014;
constexpr TypeSet kTypes11 = 0x30fc;
constexpr TypeSet kTypes12 = 0xc0;
constexpr TypeSet kTypes13 = 0x3efe;
constexpr TypeSet kTypes14 = 0x3ffe;
constexpr TypeSet kTypes15 = 0x13ffe;
constexpr TypeSet kTypes16 = 0x1f3ffe;
constexpr TypeSet kTypes17 = 0x7f3ffe;
constexpr TypeSet kTypes18 = 0xff3ffe;
constexpr TypeSet kTypes19 = 0x1ff3ffe;
constexpr TypeSet kTypes20 = 0x7ff3ffe;
constexpr TypeSet kTypes21 = 0x1fff3ffe;
constexpr TypeSet kTypes22 = 0x10402;
constexpr TypeSet kTypes23 = 0x2;
constexpr TypeSet kTypes24 = 0x1fffe;
constexpr TypeSet kTypes25 = 0xfffe;
constexpr TypeSet kTypes26 = 0x8000000000000000;
constexpr TypeSet kTypes27 = 0x1ffffe;
constexpr TypeSet kTypes28 = 0x7ffffe;
constexpr TypeSet kTypes29 = 0xfffffe;
constexpr TypeSet kTypes30 = 0x1fffffe;
constexpr TypeSet kTypes31 = 0x7fffffe;
constexpr TypeSet kTypes32 = 0x1f3efe;
constexpr TypeSet kTypes33 = 0x7f3efe;
constexpr TypeSet kTypes34 = 0xff3efe;
constexpr TypeSet kTypes35 = 0x1ff3efe;
constexpr TypeSet kTypes36 = 0x7ff3efe;
constexpr TypeSet kTypes37 = 0xc;
constexpr TypeSet kTypes38 = 0x40;
constexpr TypeSet kTypes39 = 0x38c2;
constexpr TypeSet kTypes40 = 0x4c;
constexpr TypeSet kTypes41 = 0x1e004c;
constexpr TypeSet kTypes42 = 0x7e007c;
constexpr TypeSet kTypes43 = 0xfe007c;
constexpr TypeSet kTypes44 = 0x1010402;
constexpr TypeSet kTypes45 = 0x6fe007c;
constexpr TypeSet kTypes46 = 0x1efe007c;
constexpr TypeSet kTypes47 = 0x4;
constexpr TypeSet kTypes48 = 0x1f0c02;
constexpr TypeSet kTypes49 = 0x2c0;
constexpr TypeSet kTypes50 = 0x800000000001fffe;
constexpr TypeSet kTypes51 = 0x80000000001ffffe;
constexpr TypeSet kTypes52 = 0x80000000007ffffe;
constexpr TypeSet kTypes53 = 0x8000000000fffffe;
constexpr TypeSet kTypes54 = 0x8000000001fffffe;
constexpr TypeSet kTypes55 = 0x8000000007fffffe;
constexpr TypeSet kTypes56 = 0x800000000000fffe;
constexpr TypeSet kTypes57 = 0x802;
constexpr TypeSet kTypes58 = 0x10002;
constexpr TypeSet kTypes59 = 0xc0e;
constexpr TypeSet kTypes60 = 0x10c0e;
constexpr TypeSet kTypes61 = 0xcea;
constexpr TypeSet kTypes62 = 0x10cea;
constexpr TypeSet kTypes63 = 0x800000001ffffffe;
constexpr TypeSet kTypes64 = 0x1004;
constexpr TypeSet kTypes65 = 0xcc2;
constexpr TypeSet kTypes66 = 0x10cc2;
constexpr TypeSet kTypes67 = 0x1e000c;
constexpr TypeSet kTypes68 = 0x42;
constexpr TypeSet kTypes69 = 0x10442;
constexpr TypeSet kTypes70 = 0x7e003c;
constexpr TypeSet kTypes71 = 0xfe003c;
constexpr TypeSet kTypes72 = 0x1010442;
constexpr TypeSet kTypes73 = 0x6fe003c;
constexpr TypeSet kTypes74 = 0x1efe003c;
constexpr TypeSet kTypes75 = 0x8e2;
constexpr TypeSet kTypes76 = 0x10ce2;
constexpr TypeSet kTypes77 = 0x3cce;
constexpr TypeSet kTypes78 = 0x13cce;
constexpr TypeSet kTypes79 = 0x13ece;
constexpr TypeSet kTypes80 = 0x100;
constexpr TypeSet kTypes81 = 0x1c0;
constexpr TypeSet kTypes82 = 0xec2;
constexpr TypeSet kTypes83 = 0x9c2;
constexpr TypeSet kTypes84 = 0x8c2;
constexpr TypeSet kTypes85 = 0x182;
constexpr TypeSet kTypes86 = 0x180;
constexpr TypeSet kTypes87 = 0x982;
constexpr TypeSet kTypes88 = 0x9e2;
constexpr Parameter kParameters0[] = {{kTypes0, Required, 1}};
constexpr Parameter kParameters1[] = {{kTypes1, Required, 1}};
constexpr Parameter kParameters2[] = {{kTypes2, Required, 1}};
constexpr Parameter kParameters3[] = {{kTypes3, Required, 1}};
constexpr Parameter kParameters4[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}};
constexpr Parameter kParameters5[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}};
constexpr Parameter kParameters6[] = {{kTypes4, Required, 1}};
constexpr Parameter kParameters7[] = {{kTypes5, Required, 1}, {kTypes5, Required, 1}};
constexpr Parameter kParameters8[] = {{kTypes5, Required, 1}};
constexpr Parameter kParameters9[] = {{kTypes2, Required, 1}, {kTypes2, Required, 1}};
constexpr Parameter kParameters10[] = {{kTypes3, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters11[] = {{kTypes7, Required, 1}, {kTypes7, Required, 1}};
constexpr Parameter kParameters12[] = {{kTypes7, Required, 0}};
constexpr Parameter kParameters13[] = {{kTypes1, Required, 0}};
constexpr Parameter kParameters14[] = {{kTypes6, Required, 0}};
constexpr Parameter kParameters15[] = {{kTypes2, Required, 0}};
constexpr Parameter kParameters16[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Required, 2}, {kTypes8, Optional, 0}, {kTypes3, Optional, 1}, {kTypes3, Optional, 2}};
constexpr Parameter kParameters17[] = {{kTypes3, Required, 1}, {kTypes3, Optional, 1}, {kTypes3, Optional, 2}, {kTypes3, Optional, 1}};
constexpr Parameter kParameters18[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Required, 2}, {kTypes8, Optional, 0}, {kTypes3, Optional, 1}, {kTypes3, Optional, 2}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters19[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}};
constexpr Parameter kParameters20[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters21[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Required, 2}, {kTypes3, Required, 2}};
constexpr Parameter kParameters22[] = {{kTypes3, Required, 1}, {kTypes3, Optional, 2}, {kTypes3, Optional, 2}};
constexpr Parameter kParameters23[] = {{kTypes3, Required, 1}, {kTypes3, Required, 2}, {kTypes3, Required, 2}, {kTypes3, Required, 3}, {kTypes3, Required, 3}};
constexpr Parameter kParameters24[] = {{kTypes3, Required, 1}, {kTypes3, Optional, 3}, {kTypes3, Optional, 3}};
constexpr Parameter kParameters25[] = {{kTypes0, Required, 0}};
constexpr Parameter kParameters26[] = {{kTypes8, Required, 0}};
constexpr Parameter kParameters27[] = {{kTypes3, Required, 0}};
constexpr Parameter kParameters28[] = {{kTypes9, Required, 0}};
constexpr Parameter kParameters29[] = {{kTypes10, Required, 1}, {kTypes10, Required, 1}};
constexpr Parameter kParameters30[] = {{kTypes10, Required, 1}};
constexpr Parameter kParameters31[] = {{kTypes11, Required, 1}, {kTypes11, Required, 1}};
constexpr Parameter kParameters32[] = {{kTypes11, Required, 1}};
constexpr Parameter kParameters33[] = {{kTypes12, Required, 0}};
constexpr Parameter kParameters34[] = {{kTypes13, Required, 0}};
constexpr Parameter kParameters35[] = {{kTypes14, Required, 0}};
constexpr Parameter kParameters36[] = {{kTypes15, Required, 0}};
constexpr Parameter kParameters37[] = {{kTypes16, Required, 0}};
constexpr Parameter kParameters38[] = {{kTypes17, Required, 0}};
constexpr Parameter kParameters39[] = {{kTypes18, Required, 0}};
constexpr Parameter kParameters40[] = {{kTypes19, Required, 0}};
constexpr Parameter kParameters41[] = {{kTypes20, Required, 0}};
constexpr Parameter kParameters42[] = {{kTypes21, Required, 0}};
constexpr Parameter kParameters43[] = {{kTypes15, Required, 0}, {kTypes15, Required, 1}};
constexpr Parameter kParameters44[] = {{kTypes15, Required, 1}};
constexpr Parameter kParameters45[] = {{kTypes16, Required, 0}, {kTypes16, Required, 1}};
constexpr Parameter kParameters46[] = {{kTypes16, Required, 1}};
constexpr Parameter kParameters47[] = {{kTypes17, Required, 0}, {kTypes17, Required, 1}};
constexpr Parameter kParameters48[] = {{kTypes17, Required, 1}};
constexpr Parameter kParameters49[] = {{kTypes18, Required, 0}, {kTypes18, Required, 1}};
constexpr Parameter kParameters50[] = {{kTypes18, Required, 1}};
constexpr Parameter kParameters51[] = {{kTypes19, Required, 0}, {kTypes19, Required, 1}};
constexpr Parameter kParameters52[] = {{kTypes19, Required, 1}};
constexpr Parameter kParameters53[] = {{kTypes20, Required, 0}, {kTypes20, Required, 1}};
constexpr Parameter kParameters54[] = {{kTypes20, Required, 1}};
constexpr Parameter kParameters55[] = {{kTypes22, Required, 1}, {kTypes22, Required, 1}, {kTypes22, Optional, 1}, {kTypes22, Optional, 1}};
constexpr Parameter kParameters56[] = {{kTypes22, Required, 1}, {kTypes22, Required, 1}};
constexpr Parameter kParameters57[] = {{kTypes23, Required, 1}};
constexpr Parameter kParameters58[] = {{kTypes24, Required, 1}, {kTypes12, Required, 0}};
constexpr Parameter kParameters59[] = {{kTypes24, Required, 1}};
constexpr Parameter kParameters60[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters61[] = {{kTypes1, Required, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}};
constexpr Parameter kParameters62[] = {{kTypes2, Required, 1}, {kTypes2, Optional, 1}, {kTypes2, Optional, 1}};
constexpr Parameter kParameters63[] = {{kTypes24, Required, 1}, {kTypes6, Required, 0}, {kTypes6, Required, 0}};
constexpr Parameter kParameters64[] = {{kTypes25, Required, 1}, {kTypes7, Required, 0}};
constexpr Parameter kParameters65[] = {{kTypes25, Required, 1}};
constexpr Parameter kParameters66[] = {{kTypes24, Required, 1}, {kTypes7, Required, 0}};
constexpr Parameter kParameters67[] = {{kTypes0, Required, 1}, {kTypes0, Variadic, 1}};
constexpr Parameter kParameters68[] = {{kTypes25, Required, 1}, {kTypes25, Variadic, 1}};
constexpr Parameter kParameters69[] = {{kTypes24, Required, 1}, {kTypes24, Variadic, 1}};
constexpr Parameter kParameters70[] = {{kTypes26, Required, 0}};
constexpr Parameter kParameters71[] = {{kTypes25, Required, 0}};
constexpr Parameter kParameters72[] = {{kTypes24, Required, 0}};
constexpr Parameter kParameters73[] = {{kTypes27, Required, 0}};
constexpr Parameter kParameters74[] = {{kTypes28, Required, 0}};
constexpr Parameter kParameters75[] = {{kTypes29, Required, 0}};
constexpr Parameter kParameters76[] = {{kTypes30, Required, 0}};
constexpr Parameter kParameters77[] = {{kTypes31, Required, 0}};
constexpr Parameter kParameters78[] = {{kTypes32, Required, 0}};
constexpr Parameter kParameters79[] = {{kTypes33, Required, 0}};
constexpr Parameter kParameters80[] = {{kTypes34, Required, 0}};
constexpr Parameter kParameters81[] = {{kTypes35, Required, 0}};
constexpr Parameter kParameters82[] = {{kTypes36, Required, 0}};
constexpr Parameter kParameters83[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters84[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Optional, 1}};
constexpr Parameter kParameters85[] = {{kTypes37, Required, 1}, {kTypes37, Required, 2}, {kTypes37, Optional, 1}, {kTypes37, Optional, 2}};
constexpr Parameter kParameters86[] = {{kTypes38, Required, 0}};
constexpr Parameter kParameters87[] = {{kTypes5, Required, 1}, {kTypes12, Required, 0}};
constexpr Parameter kParameters88[] = {{kTypes39, Required, 1}, {kTypes12, Required, 0}};
constexpr Parameter kParameters89[] = {{kTypes39, Required, 1}};
constexpr Parameter kParameters90[] = {{kTypes3, Required, 1}, {kTypes12, Optional, 0}};
constexpr Parameter kParameters91[] = {{kTypes3, Required, 1}, {kTypes12, Optional, 0}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters92[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters93[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Optional, 1}, {kTypes3, Optional, 1}};
constexpr Parameter kParameters94[] = {{kTypes40, Required, 1}, {kTypes23, Required, 0}, {kTypes40, Optional, 1}};
constexpr Parameter kParameters95[] = {{kTypes23, Required, 0}};
constexpr Parameter kParameters96[] = {{kTypes41, Required, 1}, {kTypes22, Required, 2}, {kTypes41, Optional, 1}};
constexpr Parameter kParameters97[] = {{kTypes22, Required, 2}};
constexpr Parameter kParameters98[] = {{kTypes42, Required, 1}, {kTypes22, Required, 2}, {kTypes42, Optional, 1}};
constexpr Parameter kParameters99[] = {{kTypes43, Required, 1}, {kTypes22, Required, 0}, {kTypes43, Optional, 1}};
constexpr Parameter kParameters100[] = {{kTypes22, Required, 0}};
constexpr Parameter kParameters101[] = {{kTypes43, Required, 1}, {kTypes44, Required, 0}, {kTypes43, Optional, 1}};
constexpr Parameter kParameters102[] = {{kTypes45, Required, 1}, {kTypes44, Required, 0}, {kTypes45, Optional, 1}};
constexpr Parameter kParameters103[] = {{kTypes46, Required, 1}, {kTypes44, Required, 0}, {kTypes46, Optional, 1}};
constexpr Parameter kParameters104[] = {{kTypes47, Required, 0}};
constexpr Parameter kParameters105[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters106[] = {{kTypes0, Required, 1}, {kTypes7, Optional, 0}};
constexpr Parameter kParameters107[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 0}, {kTypes7, Optional, 2}};
constexpr Parameter kParameters108[] = {{kTypes0, Required, 1}, {kTypes7, Optional, 2}};
constexpr Parameter kParameters109[] = {{kTypes3, Required, 1}, {kTypes0, Optional, 0}, {kTypes7, Optional, 2}};
constexpr Parameter kParameters110[] = {{kTypes3, Required, 1}, {kTypes7, Optional, 2}};
constexpr Parameter kParameters111[] = {{kTypes48, Required, 1}, {kTypes48, Optional, 0}, {kTypes7, Optional, 2}};
constexpr Parameter kParameters112[] = {{kTypes48, Required, 1}, {kTypes7, Optional, 2}};
constexpr Parameter kParameters113[] = {{kTypes47, Required, 1}, {kTypes23, Required, 0}, {kTypes47, Required, 1}};
constexpr Parameter kParameters114[] = {{kTypes1, Required, 1}, {kTypes1, Variadic, 1}};
constexpr Parameter kParameters115[] = {{kTypes2, Required, 1}, {kTypes2, Variadic, 1}};
constexpr Parameter kParameters116[] = {{kTypes49, Required, 1}, {kTypes49, Required, 1}};
constexpr Parameter kParameters117[] = {{kTypes13, Required, 1}, {kTypes13, Required, 1}};
constexpr Parameter kParameters118[] = {{kTypes8, Required, 1}, {kTypes8, Required, 1}};
constexpr Parameter kParameters119[] = {{kTypes15, Required, 1}, {kTypes15, Required, 1}};
constexpr Parameter kParameters120[] = {{kTypes25, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters121[] = {{kTypes24, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters122[] = {{kTypes28, Required, 1}};
constexpr Parameter kParameters123[] = {{kTypes29, Required, 1}};
constexpr Parameter kParameters124[] = {{kTypes30, Required, 1}};
constexpr Parameter kParameters125[] = {{kTypes31, Required, 1}};
constexpr Parameter kParameters126[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes38, Optional, 0}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters127[] = {{kTypes0, Optional, 1}, {kTypes0, Required, 1}};
constexpr Parameter kParameters128[] = {{kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters129[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Optional, 1}, {kTypes38, Optional, 0}, {kTypes3, Optional, 1}};
constexpr Parameter kParameters130[] = {{kTypes3, Optional, 1}, {kTypes3, Optional, 1}};
constexpr Parameter kParameters131[] = {{kTypes25, Required, 1}, {kTypes12, Required, 0}};
constexpr Parameter kParameters132[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}};
constexpr Parameter kParameters133[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}};
constexpr Parameter kParameters134[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}};
constexpr Parameter kParameters135[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Optional, 1}};
constexpr Parameter kParameters136[] = {{kTypes5, Required, 1}, {kTypes5, Required, 1}, {kTypes5, Optional, 1}};
constexpr Parameter kParameters137[] = {{kTypes1, Required, 1}, {kTypes1, Required, 1}};
constexpr Parameter kParameters138[] = {{kTypes25, Required, 1}, {kTypes0, Required, 0}};
constexpr Parameter kParameters139[] = {{kTypes24, Required, 1}, {kTypes3, Required, 0}};
constexpr Parameter kParameters140[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Required, 1}};
constexpr Parameter kParameters141[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes12, Required, 0}, {kTypes3, Optional, 1}};
constexpr Parameter kParameters142[] = {{kTypes50, Required, 1}};
constexpr Parameter kParameters143[] = {{kTypes51, Required, 1}};
constexpr Parameter kParameters144[] = {{kTypes52, Required, 1}};
constexpr Parameter kParameters145[] = {{kTypes53, Required, 1}};
constexpr Parameter kParameters146[] = {{kTypes54, Required, 1}};
constexpr Parameter kParameters147[] = {{kTypes55, Required, 1}};
constexpr Parameter kParameters148[] = {{kTypes25, Required, 0}, {kTypes25, Variadic, 0}};
constexpr Parameter kParameters149[] = {{kTypes56, Required, 0}, {kTypes56, Variadic, 0}};
constexpr Parameter kParameters150[] = {{kTypes50, Required, 0}, {kTypes50, Variadic, 0}};
constexpr Parameter kParameters151[] = {{kTypes51, Required, 0}, {kTypes51, Variadic, 0}};
constexpr Parameter kParameters152[] = {{kTypes52, Required, 0}, {kTypes52, Variadic, 0}};
constexpr Parameter kParameters153[] = {{kTypes53, Required, 0}, {kTypes53, Variadic, 0}};
constexpr Parameter kParameters154[] = {{kTypes54, Required, 0}, {kTypes54, Variadic, 0}};
constexpr Parameter kParameters155[] = {{kTypes55, Required, 0}, {kTypes55, Variadic, 0}};
constexpr Parameter kParameters156[] = {{kTypes57, Required, 0}};
constexpr Parameter kParameters157[] = {{kTypes48, Required, 0}};
constexpr Parameter kParameters158[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes38, Optional, 0}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters159[] = {{kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters160[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes3, Optional, 1}, {kTypes38, Optional, 0}, {kTypes3, Optional, 1}, {kTypes3, Optional, 1}, {kTypes3, Optional, 1}};
constexpr Parameter kParameters161[] = {{kTypes3, Optional, 1}, {kTypes3, Optional, 1}, {kTypes3, Optional, 1}};
constexpr Parameter kParameters162[] = {{kTypes3, Required, 1}, {kTypes58, Optional, 2}, {kTypes58, Optional, 2}};
constexpr Parameter kParameters163[] = {{kTypes22, Required, 1}, {kTypes22, Required, 1}, {kTypes22, Required, 1}, {kTypes22, Optional, 2}, {kTypes22, Optional, 1}, {kTypes22, Optional, 1}};
constexpr Parameter kParameters164[] = {{kTypes22, Required, 1}, {kTypes22, Required, 2}};
constexpr Parameter kParameters165[] = {{kTypes22, Required, 1}, {kTypes22, Required, 2}, {kTypes22, Optional, 2}};
constexpr Parameter kParameters166[] = {{kTypes6, Optional, 0}, {kTypes7, Optional, 0}, {kTypes25, Required, 0}, {kTypes25, Variadic, 0}};
constexpr Parameter kParameters167[] = {{kTypes6, Optional, 0}, {kTypes7, Optional, 0}, {kTypes25, Variadic, 0}};
constexpr Parameter kParameters168[] = {{kTypes6, Optional, 0}, {kTypes7, Optional, 0}, {kTypes56, Variadic, 0}};
constexpr Parameter kParameters169[] = {{kTypes6, Optional, 0}, {kTypes7, Optional, 0}, {kTypes50, Variadic, 0}};
constexpr Parameter kParameters170[] = {{kTypes6, Optional, 0}, {kTypes7, Optional, 0}, {kTypes51, Variadic, 0}};
constexpr Parameter kParameters171[] = {{kTypes6, Optional, 0}, {kTypes7, Optional, 0}, {kTypes52, Variadic, 0}};
constexpr Parameter kParameters172[] = {{kTypes6, Optional, 0}, {kTypes7, Optional, 0}, {kTypes53, Variadic, 0}};
constexpr Parameter kParameters173[] = {{kTypes6, Optional, 0}, {kTypes7, Optional, 0}, {kTypes54, Variadic, 0}};
constexpr Parameter kParameters174[] = {{kTypes6, Optional, 0}, {kTypes7, Optional, 0}, {kTypes55, Variadic, 0}};
constexpr Parameter kParameters175[] = {{kTypes0, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters176[] = {{kTypes59, Required, 1}};
constexpr Parameter kParameters177[] = {{kTypes59, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters178[] = {{kTypes60, Required, 1}};
constexpr Parameter kParameters179[] = {{kTypes60, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters180[] = {{kTypes0, Required, 1}, {kTypes6, Required, 2}, {kTypes6, Optional, 2}};
constexpr Parameter kParameters181[] = {{kTypes3, Required, 1}, {kTypes6, Required, 2}, {kTypes6, Optional, 2}};
constexpr Parameter kParameters182[] = {{kTypes3, Required, 1}, {kTypes3, Variadic, 1}};
constexpr Parameter kParameters183[] = {{kTypes12, Required, 1}, {kTypes12, Required, 1}, {kTypes12, Required, 1}, {kTypes3, Required, 2}, {kTypes3, Required, 2}};
constexpr Parameter kParameters184[] = {{kTypes61, Required, 1}};
constexpr Parameter kParameters185[] = {{kTypes62, Required, 1}};
constexpr Parameter kParameters186[] = {{kTypes0, Required, 1}, {kTypes12, Required, 0}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters187[] = {{kTypes3, Required, 1}, {kTypes12, Required, 0}, {kTypes3, Optional, 1}};
constexpr Parameter kParameters188[] = {{kTypes23, Required, 0}, {kTypes23, Required, 0}, {kTypes6, Optional, 0}, {kTypes23, Optional, 0}, {kTypes23, Optional, 0}};
constexpr Parameter kParameters189[] = {{kTypes7, Required, 1}};
constexpr Parameter kParameters190[] = {{kTypes1, Required, 0}, {kTypes1, Required, 0}, {kTypes25, Required, 1}};
constexpr Parameter kParameters191[] = {{kTypes1, Required, 0}, {kTypes1, Required, 0}, {kTypes24, Required, 1}};
constexpr Parameter kParameters192[] = {{kTypes56, Optional, 0}};
constexpr Parameter kParameters193[] = {{kTypes63, Optional, 0}};
constexpr Parameter kParameters194[] = {{kTypes56, Required, 0}};
constexpr Parameter kParameters195[] = {{kTypes63, Required, 0}};
constexpr Parameter kParameters196[] = {{kTypes64, Required, 0}};
constexpr Parameter kParameters197[] = {{kTypes1, Required, 1}, {kTypes6, Required, 0}, {kTypes1, Optional, 1}};
constexpr Parameter kParameters198[] = {{kTypes24, Required, 1}, {kTypes6, Required, 0}, {kTypes24, Optional, 1}};
constexpr Parameter kParameters199[] = {{kTypes24, Required, 1}, {kTypes6, Required, 0}, {kTypes24, Optional, 1}, {kTypes12, Optional, 0}};
constexpr Parameter kParameters200[] = {{kTypes28, Required, 1}, {kTypes6, Required, 0}, {kTypes28, Optional, 1}, {kTypes12, Optional, 0}};
constexpr Parameter kParameters201[] = {{kTypes29, Required, 1}, {kTypes6, Required, 0}, {kTypes29, Optional, 1}, {kTypes12, Optional, 0}};
constexpr Parameter kParameters202[] = {{kTypes30, Required, 1}, {kTypes6, Required, 0}, {kTypes30, Optional, 1}, {kTypes12, Optional, 0}};
constexpr Parameter kParameters203[] = {{kTypes31, Required, 1}, {kTypes6, Required, 0}, {kTypes31, Optional, 1}, {kTypes12, Optional, 0}};
constexpr Parameter kParameters204[] = {{kTypes65, Required, 1}, {kTypes1, Required, 0}};
constexpr Parameter kParameters205[] = {{kTypes65, Required, 1}};
constexpr Parameter kParameters206[] = {{kTypes66, Required, 1}, {kTypes1, Required, 0}};
constexpr Parameter kParameters207[] = {{kTypes66, Required, 1}};
constexpr Parameter kParameters208[] = {{kTypes66, Required, 1}, {kTypes2, Required, 0}};
constexpr Parameter kParameters209[] = {{kTypes37, Required, 1}, {kTypes23, Required, 0}, {kTypes37, Required, 1}, {kTypes37, Required, 2}, {kTypes23, Required, 0}, {kTypes37, Required, 2}, {kTypes23, Required, 0}, {kTypes37, Required, 3}, {kTypes38, Optional, 0}};
constexpr Parameter kParameters210[] = {{kTypes37, Required, 3}};
constexpr Parameter kParameters211[] = {{kTypes37, Required, 1}, {kTypes23, Required, 0}, {kTypes37, Required, 1}, {kTypes37, Required, 2}, {kTypes23, Required, 0}, {kTypes37, Required, 2}, {kTypes23, Required, 0}, {kTypes37, Required, 3}};
constexpr Parameter kParameters212[] = {{kTypes67, Required, 1}, {kTypes22, Required, 2}, {kTypes67, Required, 1}, {kTypes67, Required, 3}, {kTypes22, Required, 2}, {kTypes67, Required, 3}, {kTypes22, Required, 2}, {kTypes67, Required, 4}};
constexpr Parameter kParameters213[] = {{kTypes67, Required, 4}};
constexpr Parameter kParameters214[] = {{kTypes68, Required, 0}, {kTypes23, Required, 0}, {kTypes37, Optional, 1}};
constexpr Parameter kParameters215[] = {{kTypes37, Required, 1}};
constexpr Parameter kParameters216[] = {{kTypes69, Required, 1}, {kTypes69, Required, 1}, {kTypes67, Optional, 2}};
constexpr Parameter kParameters217[] = {{kTypes67, Required, 2}};
constexpr Parameter kParameters218[] = {{kTypes69, Required, 1}, {kTypes69, Required, 1}, {kTypes70, Optional, 2}};
constexpr Parameter kParameters219[] = {{kTypes70, Required, 2}};
constexpr Parameter kParameters220[] = {{kTypes69, Required, 0}, {kTypes69, Required, 0}, {kTypes71, Optional, 1}};
constexpr Parameter kParameters221[] = {{kTypes71, Required, 1}};
constexpr Parameter kParameters222[] = {{kTypes69, Required, 0}, {kTypes72, Required, 0}, {kTypes71, Optional, 1}};
constexpr Parameter kParameters223[] = {{kTypes69, Required, 0}, {kTypes72, Required, 0}, {kTypes73, Optional, 1}};
constexpr Parameter kParameters224[] = {{kTypes73, Required, 1}};
constexpr Parameter kParameters225[] = {{kTypes69, Required, 0}, {kTypes72, Required, 0}, {kTypes74, Optional, 1}};
constexpr Parameter kParameters226[] = {{kTypes74, Required, 1}};
constexpr Parameter kParameters227[] = {{kTypes3, Required, 0}, {kTypes3, Required, 1}};
constexpr Parameter kParameters228[] = {{kTypes75, Required, 1}, {kTypes75, Required, 1}, {kTypes75, Required, 1}};
constexpr Parameter kParameters229[] = {{kTypes75, Required, 1}};
constexpr Parameter kParameters230[] = {{kTypes76, Required, 1}, {kTypes76, Required, 1}, {kTypes76, Required, 1}};
constexpr Parameter kParameters231[] = {{kTypes76, Required, 1}};
constexpr Parameter kParameters232[] = {{kTypes5, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters233[] = {{kTypes3, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters234[] = {{kTypes77, Required, 1}};
constexpr Parameter kParameters235[] = {{kTypes78, Required, 1}};
constexpr Parameter kParameters236[] = {{kTypes78, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters237[] = {{kTypes79, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters238[] = {{kTypes79, Required, 1}};
constexpr Parameter kParameters239[] = {{kTypes80, Required, 0}};
constexpr Parameter kParameters240[] = {{kTypes27, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters241[] = {{kTypes27, Required, 1}};
constexpr Parameter kParameters242[] = {{kTypes28, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters243[] = {{kTypes29, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters244[] = {{kTypes30, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters245[] = {{kTypes31, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters246[] = {{kTypes25, Required, 1}, {kTypes23, Required, 0}};
constexpr Parameter kParameters247[] = {{kTypes25, Required, 1}, {kTypes0, Required, 0}, {kTypes23, Required, 0}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters248[] = {{kTypes24, Required, 1}, {kTypes0, Optional, 0}, {kTypes23, Optional, 0}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters249[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters250[] = {{kTypes3, Required, 1}, {kTypes3, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters251[] = {{kTypes22, Required, 1}, {kTypes22, Required, 1}, {kTypes22, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters252[] = {{kTypes22, Required, 1}};
constexpr Parameter kParameters253[] = {{kTypes3, Required, 1}, {kTypes12, Required, 2}, {kTypes3, Optional, 1}, {kTypes12, Optional, 2}};
constexpr Parameter kParameters254[] = {{kTypes6, Optional, 0}, {kTypes25, Required, 0}, {kTypes25, Variadic, 0}};
constexpr Parameter kParameters255[] = {{kTypes24, Required, 0}, {kTypes24, Variadic, 0}};
constexpr Parameter kParameters256[] = {{kTypes27, Required, 0}, {kTypes27, Variadic, 0}};
constexpr Parameter kParameters257[] = {{kTypes28, Required, 0}, {kTypes28, Variadic, 0}};
constexpr Parameter kParameters258[] = {{kTypes29, Required, 0}, {kTypes29, Variadic, 0}};
constexpr Parameter kParameters259[] = {{kTypes30, Required, 0}, {kTypes30, Variadic, 0}};
constexpr Parameter kParameters260[] = {{kTypes31, Required, 0}, {kTypes31, Variadic, 0}};
constexpr Parameter kParameters261[] = {{kTypes25, Required, 1}, {kTypes12, Required, 0}, {kTypes25, Required, 1}};
constexpr Parameter kParameters262[] = {{kTypes24, Required, 1}, {kTypes12, Required, 0}, {kTypes24, Required, 1}};
constexpr Parameter kParameters263[] = {{kTypes25, Required, 1}, {kTypes6, Required, 0}, {kTypes25, Required, 1}};
constexpr Parameter kParameters264[] = {{kTypes24, Required, 1}, {kTypes6, Required, 0}, {kTypes24, Required, 1}};
constexpr Parameter kParameters265[] = {{kTypes26, Required, 0}, {kTypes12, Required, 0}};
constexpr Parameter kParameters266[] = {{kTypes26, Required, 1}, {kTypes12, Optional, 0}};
constexpr Parameter kParameters267[] = {{kTypes26, Required, 1}};
constexpr Parameter kParameters268[] = {{kTypes26, Required, 1}, {kTypes25, Required, 0}, {kTypes12, Optional, 0}};
constexpr Parameter kParameters269[] = {{kTypes26, Required, 0}, {kTypes56, Variadic, 0}};
constexpr Parameter kParameters270[] = {{kTypes26, Required, 0}, {kTypes26, Variadic, 0}};
constexpr Parameter kParameters271[] = {{kTypes25, Required, 1}, {kTypes12, Required, 2}, {kTypes12, Required, 2}, {kTypes12, Optional, 2}, {kTypes12, Optional, 2}};
constexpr Parameter kParameters272[] = {{kTypes24, Required, 1}, {kTypes12, Required, 2}, {kTypes12, Required, 2}, {kTypes12, Optional, 2}, {kTypes12, Optional, 2}};
constexpr Parameter kParameters273[] = {{kTypes3, Required, 1}, {kTypes3, Optional, 1}};
constexpr Parameter kParameters274[] = {{kTypes24, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters275[] = {{kTypes25, Required, 0}, {kTypes12, Optional, 0}};
constexpr Parameter kParameters276[] = {{kTypes24, Required, 0}, {kTypes12, Optional, 0}};
constexpr Parameter kParameters277[] = {{kTypes28, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters278[] = {{kTypes29, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters279[] = {{kTypes30, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters280[] = {{kTypes31, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters281[] = {{kTypes80, Required, 1}, {kTypes80, Required, 1}};
constexpr Parameter kParameters282[] = {{kTypes80, Required, 1}};
constexpr Parameter kParameters283[] = {{kTypes80, Required, 0}, {kTypes6, Required, 0}};
constexpr Parameter kParameters284[] = {{kTypes30, Required, 1}, {kTypes30, Required, 1}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters285[] = {{kTypes81, Required, 0}};
constexpr Parameter kParameters286[] = {{kTypes0, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters287[] = {{kTypes1, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters288[] = {{kTypes2, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters289[] = {{kTypes25, Required, 1}, {kTypes6, Optional, 0}, {kTypes6, Optional, 0}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters290[] = {{kTypes24, Required, 1}, {kTypes6, Optional, 0}, {kTypes6, Optional, 0}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters291[] = {{kTypes64, Required, 0}, {kTypes6, Required, 0}};
constexpr Parameter kParameters292[] = {{kTypes82, Required, 1}};
constexpr Parameter kParameters293[] = {{kTypes7, Required, 0}, {kTypes25, Required, 1}, {kTypes25, Required, 1}};
constexpr Parameter kParameters294[] = {{kTypes7, Required, 0}, {kTypes24, Required, 1}, {kTypes24, Required, 1}};
constexpr Parameter kParameters295[] = {{kTypes83, Required, 1}, {kTypes6, Required, 0}};
constexpr Parameter kParameters296[] = {{kTypes83, Required, 1}};
constexpr Parameter kParameters297[] = {{kTypes84, Required, 1}};
constexpr Parameter kParameters298[] = {{kTypes85, Required, 0}};
constexpr Parameter kParameters299[] = {{kTypes86, Required, 0}};
constexpr Parameter kParameters300[] = {{kTypes87, Required, 0}};
constexpr Parameter kParameters301[] = {{kTypes84, Required, 1}, {kTypes84, Variadic, 1}};
constexpr Parameter kParameters302[] = {{kTypes88, Required, 0}};
constexpr Parameter kParameters303[] = {{kTypes84, Required, 0}};
constexpr Parameter kParameters304[] = {{kTypes86, Required, 0}, {kTypes23, Required, 0}};
constexpr Parameter kParameters305[] = {{kTypes83, Required, 0}};
constexpr AttributeSignature kAttributes0[] = {{"consumed_inputs", 7, false}};
constexpr AttributeSignature kAttributes1[] = {{"axis", 2, false}, {"broadcast", 2, false}, {"consumed_inputs", 7, false}};
constexpr AttributeSignature kAttributes2[] = {{"axis", 2, false}, {"broadcast", 2, false}};
constexpr AttributeSignature kAttributes3[] = {{"align_corners", 2, false}};
constexpr AttributeSignature kAttributes4[] = {{"axis", 2, false}, {"keepdims", 2, false}};
constexpr AttributeSignature kAttributes5[] = {{"axis", 2, false}, {"keepdims", 2, false}, {"select_last_index", 2, false}};
constexpr AttributeSignature kAttributes6[] = {{"is_causal", 2, false}, {"kv_num_heads", 2, false}, {"q_num_heads", 2, false}, {"qk_matmul_output_mode", 2, false}, {"scale", 1, false}, {"softcap", 1, false}, {"softmax_precision", 2, false}};
constexpr AttributeSignature kAttributes7[] = {{"is_causal", 2, false}, {"kv_num_heads", 2, false}, {"left_window_size", 2, false}, {"q_num_heads", 2, false}, {"qk_matmul_output_mode", 2, false}, {"right_window_size", 2, false}, {"scale", 1, false}, {"softcap", 1, false}, {"softmax_precision", 2, false}};
constexpr AttributeSignature kAttributes8[] = {{"auto_pad", 3, false}, {"kernel_shape", 7, true}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes9[] = {{"auto_pad", 3, false}, {"count_include_pad", 2, false}, {"kernel_shape", 7, true}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes10[] = {{"auto_pad", 3, false}, {"ceil_mode", 2, false}, {"count_include_pad", 2, false}, {"kernel_shape", 7, true}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes11[] = {{"auto_pad", 3, false}, {"ceil_mode", 2, false}, {"count_include_pad", 2, false}, {"dilations", 7, false}, {"kernel_shape", 7, true}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes12[] = {{"consumed_inputs", 7, true}, {"epsilon", 1, false}, {"is_test", 2, false}, {"momentum", 1, false}, {"spatial", 2, false}};
constexpr AttributeSignature kAttributes13[] = {{"epsilon", 1, false}, {"is_test", 2, false}, {"momentum", 1, false}, {"spatial", 2, false}};
constexpr AttributeSignature kAttributes14[] = {{"epsilon", 1, false}, {"momentum", 1, false}, {"spatial", 2, false}};
constexpr AttributeSignature kAttributes15[] = {{"epsilon", 1, false}, {"momentum", 1, false}};
constexpr AttributeSignature kAttributes16[] = {{"epsilon", 1, false}, {"momentum", 1, false}, {"training_mode", 2, false}};
constexpr AttributeSignature kAttributes17[] = {{"dtype", 2, false}, {"seed", 1, false}};
constexpr AttributeSignature kAttributes18[] = {{"to", 2, true}};
constexpr AttributeSignature kAttributes19[] = {{"direction", 3, true}};
constexpr AttributeSignature kAttributes20[] = {{"output_datatype", 2, false}, {"periodic", 2, false}};
constexpr AttributeSignature kAttributes21[] = {{"to", 3, true}};
constexpr AttributeSignature kAttributes22[] = {{"saturate", 2, false}, {"to", 2, true}};
constexpr AttributeSignature kAttributes23[] = {{"round_mode", 3, false}, {"saturate", 2, false}, {"to", 2, true}};
constexpr AttributeSignature kAttributes24[] = {{"saturate", 2, false}};
constexpr AttributeSignature kAttributes25[] = {{"round_mode", 3, false}, {"saturate", 2, false}};
constexpr AttributeSignature kAttributes26[] = {{"activation", 3, false}};
constexpr AttributeSignature kAttributes27[] = {{"activation", 3, false}, {"dilation", 2, false}};
constexpr AttributeSignature kAttributes28[] = {{"alpha", 1, false}};
constexpr AttributeSignature kAttributes29[] = {{"axes", 7, false}};
constexpr AttributeSignature kAttributes30[] = {{"consumed_inputs", 7, false}, {"max", 1, false}, {"min", 1, false}};
constexpr AttributeSignature kAttributes31[] = {{"max", 1, false}, {"min", 1, false}};
constexpr AttributeSignature kAttributes32[] = {{"dilations", 7, false}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes33[] = {{"axis", 2, false}};
constexpr AttributeSignature kAttributes34[] = {{"axis", 2, true}};
constexpr AttributeSignature kAttributes35[] = {{"axis", 2, true}, {"new_axis", 2, false}};
constexpr AttributeSignature kAttributes36[] = {{"value", 4, true}};
constexpr AttributeSignature kAttributes37[] = {{"sparse_value", 11, false}, {"value", 4, false}};
constexpr AttributeSignature kAttributes38[] = {{"sparse_value", 11, false}, {"value", 4, false}, {"value_float", 1, false}, {"value_floats", 6, false}, {"value_int", 2, false}, {"value_ints", 7, false}, {"value_string", 3, false}, {"value_strings", 8, false}};
constexpr AttributeSignature kAttributes39[] = {{"value", 4, false}};
constexpr AttributeSignature kAttributes40[] = {{"auto_pad", 3, false}, {"dilations", 7, false}, {"group", 2, false}, {"kernel_shape", 7, false}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes41[] = {{"auto_pad", 3, false}, {"dilations", 7, false}, {"group", 2, false}, {"kernel_shape", 7, false}, {"output_padding", 7, false}, {"output_shape", 7, false}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes42[] = {{"exclusive", 2, false}, {"reverse", 2, false}};
constexpr AttributeSignature kAttributes43[] = {{"axis", 2, false}, {"inverse", 2, false}, {"onesided", 2, false}};
constexpr AttributeSignature kAttributes44[] = {{"inverse", 2, false}, {"onesided", 2, false}};
constexpr AttributeSignature kAttributes45[] = {{"dilations", 7, false}, {"group", 2, false}, {"kernel_shape", 7, false}, {"offset_group", 2, false}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes46[] = {{"blocksize", 2, true}};
constexpr AttributeSignature kAttributes47[] = {{"blocksize", 2, true}, {"mode", 3, false}};
constexpr AttributeSignature kAttributes48[] = {{"axis", 2, false}, {"block_size", 2, false}};
constexpr AttributeSignature kAttributes49[] = {{"axis", 2, false}, {"block_size", 2, false}, {"output_dtype", 2, false}};
constexpr AttributeSignature kAttributes50[] = {{"format", 3, true}, {"output_dtype", 2, false}, {"shape", 7, true}};
constexpr AttributeSignature kAttributes51[] = {{"consumed_inputs", 7, false}, {"is_test", 2, false}, {"ratio", 1, false}};
constexpr AttributeSignature kAttributes52[] = {{"is_test", 2, false}, {"ratio", 1, false}};
constexpr AttributeSignature kAttributes53[] = {{"ratio", 1, false}};
constexpr AttributeSignature kAttributes54[] = {{"seed", 2, false}};
constexpr AttributeSignature kAttributes55[] = {{"equation", 3, true}};
constexpr AttributeSignature kAttributes56[] = {{"alpha", 1, false}, {"consumed_inputs", 7, false}};
constexpr AttributeSignature kAttributes57[] = {{"dtype", 2, false}, {"k", 2, false}};
constexpr AttributeSignature kAttributes58[] = {{"activation_alpha", 6, false}, {"activation_beta", 6, false}, {"activations", 8, false}, {"clip", 1, false}, {"direction", 3, false}, {"hidden_size", 2, false}, {"output_sequence", 2, false}};
constexpr AttributeSignature kAttributes59[] = {{"activation_alpha", 6, false}, {"activation_beta", 6, false}, {"activations", 8, false}, {"clip", 1, false}, {"direction", 3, false}, {"hidden_size", 2, false}, {"linear_before_reset", 2, false}, {"output_sequence", 2, false}};
constexpr AttributeSignature kAttributes60[] = {{"activation_alpha", 6, false}, {"activation_beta", 6, false}, {"activations", 8, false}, {"clip", 1, false}, {"direction", 3, false}, {"hidden_size", 2, false}, {"linear_before_reset", 2, false}};
constexpr AttributeSignature kAttributes61[] = {{"activation_alpha", 6, false}, {"activation_beta", 6, false}, {"activations", 8, false}, {"clip", 1, false}, {"direction", 3, false}, {"hidden_size", 2, false}, {"layout", 2, false}, {"linear_before_reset", 2, false}};
constexpr AttributeSignature kAttributes62[] = {{"batch_dims", 2, false}};
constexpr AttributeSignature kAttributes63[] = {{"approximate", 3, false}};
constexpr AttributeSignature kAttributes64[] = {{"alpha", 1, false}, {"beta", 1, false}, {"broadcast", 2, false}, {"transA", 2, false}, {"transB", 2, false}};
constexpr AttributeSignature kAttributes65[] = {{"alpha", 1, false}, {"beta", 1, false}, {"transA", 2, false}, {"transB", 2, false}};
constexpr AttributeSignature kAttributes66[] = {{"p", 1, false}};
constexpr AttributeSignature kAttributes67[] = {{"p", 2, false}};
constexpr AttributeSignature kAttributes68[] = {{"align_corners", 2, false}, {"mode", 3, false}, {"padding_mode", 3, false}};
constexpr AttributeSignature kAttributes69[] = {{"epsilon", 1, false}, {"num_groups", 2, true}};
constexpr AttributeSignature kAttributes70[] = {{"epsilon", 1, false}, {"num_groups", 2, true}, {"stash_type", 2, false}};
constexpr AttributeSignature kAttributes71[] = {{"transB", 2, false}};
constexpr AttributeSignature kAttributes72[] = {{"alpha", 1, false}, {"beta", 1, false}, {"output_datatype", 2, false}, {"periodic", 2, false}};
constexpr AttributeSignature kAttributes73[] = {{"alpha", 1, false}, {"beta", 1, false}, {"consumed_inputs", 7, false}};
constexpr AttributeSignature kAttributes74[] = {{"alpha", 1, false}, {"beta", 1, false}};
constexpr AttributeSignature kAttributes75[] = {{"else_branch", 5, true}, {"then_branch", 5, true}};
constexpr AttributeSignature kAttributes76[] = {{"pixel_format", 3, false}};
constexpr AttributeSignature kAttributes77[] = {{"consumed_inputs", 7, false}, {"epsilon", 1, false}};
constexpr AttributeSignature kAttributes78[] = {{"epsilon", 1, false}};
constexpr AttributeSignature kAttributes79[] = {{"detect_negative", 2, false}, {"detect_positive", 2, false}};
constexpr AttributeSignature kAttributes80[] = {{"alpha", 1, false}, {"beta", 1, false}, {"bias", 1, false}, {"size", 2, true}};
constexpr AttributeSignature kAttributes81[] = {{"activation_alpha", 6, false}, {"activation_beta", 6, false}, {"activations", 8, false}, {"clip", 1, false}, {"direction", 3, false}, {"hidden_size", 2, false}, {"input_forget", 2, false}, {"output_sequence", 2, false}};
constexpr AttributeSignature kAttributes82[] = {{"activation_alpha", 6, false}, {"activation_beta", 6, false}, {"activations", 8, false}, {"clip", 1, false}, {"direction", 3, false}, {"hidden_size", 2, false}, {"input_forget", 2, false}};
constexpr AttributeSignature kAttributes83[] = {{"activation_alpha", 6, false}, {"activation_beta", 6, false}, {"activations", 8, false}, {"clip", 1, false}, {"direction", 3, false}, {"hidden_size", 2, false}, {"input_forget", 2, false}, {"layout", 2, false}};
constexpr AttributeSignature kAttributes84[] = {{"axis", 2, false}, {"epsilon", 1, false}, {"stash_type", 2, false}};
constexpr AttributeSignature kAttributes85[] = {{"chunk_size", 2, false}, {"kv_num_heads", 2, true}, {"q_num_heads", 2, true}, {"scale", 1, false}, {"update_rule", 3, false}};
constexpr AttributeSignature kAttributes86[] = {{"chunk_size", 2, false}, {"kv_num_heads", 2, true}, {"q_num_heads", 2, true}, {"scale", 1, false}, {"update_rule", 3, false}, {"v_num_heads", 2, false}};
constexpr AttributeSignature kAttributes87[] = {{"body", 5, true}};
constexpr AttributeSignature kAttributes88[] = {{"axis", 2, false}, {"p", 2, false}};
constexpr AttributeSignature kAttributes89[] = {{"auto_pad", 3, false}, {"kernel_shape", 7, false}, {"p", 1, false}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes90[] = {{"auto_pad", 3, false}, {"kernel_shape", 7, true}, {"p", 2, false}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes91[] = {{"auto_pad", 3, false}, {"ceil_mode", 2, false}, {"dilations", 7, false}, {"kernel_shape", 7, true}, {"p", 2, false}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes92[] = {{"auto_pad", 3, false}, {"kernel_shape", 7, true}, {"pads", 7, false}, {"storage_order", 2, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes93[] = {{"auto_pad", 3, false}, {"ceil_mode", 2, false}, {"dilations", 7, false}, {"kernel_shape", 7, true}, {"pads", 7, false}, {"storage_order", 2, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes94[] = {{"pooled_shape", 7, true}, {"spatial_scale", 1, false}};
constexpr AttributeSignature kAttributes95[] = {{"kernel_shape", 7, true}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes96[] = {{"axes", 7, false}, {"epsilon", 1, false}};
constexpr AttributeSignature kAttributes97[] = {{"output_datatype", 2, false}};
constexpr AttributeSignature kAttributes98[] = {{"fmod", 2, false}};
constexpr AttributeSignature kAttributes99[] = {{"dtype", 2, false}, {"sample_size", 2, false}, {"seed", 1, false}};
constexpr AttributeSignature kAttributes100[] = {{"ignore_index", 2, false}, {"reduction", 3, false}};
constexpr AttributeSignature kAttributes101[] = {{"center_point_box", 2, false}};
constexpr AttributeSignature kAttributes102[] = {{"type", 13, false}};
constexpr AttributeSignature kAttributes103[] = {{"axis", 2, false}, {"bits", 2, false}, {"group_size", 2, false}, {"output_type", 2, false}, {"radix", 2, false}};
constexpr AttributeSignature kAttributes104[] = {{"mode", 3, false}, {"paddings", 7, true}, {"value", 1, false}};
constexpr AttributeSignature kAttributes105[] = {{"mode", 3, false}, {"pads", 7, true}, {"value", 1, false}};
constexpr AttributeSignature kAttributes106[] = {{"mode", 3, false}};
constexpr AttributeSignature kAttributes107[] = {{"axis", 2, false}, {"saturate", 2, false}};
constexpr AttributeSignature kAttributes108[] = {{"axis", 2, false}, {"block_size", 2, false}, {"output_dtype", 2, false}, {"saturate", 2, false}};
constexpr AttributeSignature kAttributes109[] = {{"axis", 2, false}, {"block_size", 2, false}, {"output_dtype", 2, false}, {"precision", 2, false}, {"saturate", 2, false}};
constexpr AttributeSignature kAttributes110[] = {{"activation_alpha", 6, false}, {"activation_beta", 6, false}, {"activations", 8, false}, {"clip", 1, false}, {"direction", 3, false}, {"hidden_size", 2, false}};
constexpr AttributeSignature kAttributes111[] = {{"activation_alpha", 6, false}, {"activation_beta", 6, false}, {"activations", 8, false}, {"clip", 1, false}, {"direction", 3, false}, {"hidden_size", 2, false}, {"layout", 2, false}};
constexpr AttributeSignature kAttributes112[] = {{"dtype", 2, false}, {"mean", 1, false}, {"scale", 1, false}, {"seed", 1, false}, {"shape", 7, true}};
constexpr AttributeSignature kAttributes113[] = {{"dtype", 2, false}, {"mean", 1, false}, {"scale", 1, false}, {"seed", 1, false}};
constexpr AttributeSignature kAttributes114[] = {{"dtype", 2, false}, {"high", 1, false}, {"low", 1, false}, {"seed", 1, false}, {"shape", 7, true}};
constexpr AttributeSignature kAttributes115[] = {{"dtype", 2, false}, {"high", 1, false}, {"low", 1, false}, {"seed", 1, false}};
constexpr AttributeSignature kAttributes116[] = {{"stash_type", 2, false}};
constexpr AttributeSignature kAttributes117[] = {{"axes", 7, false}, {"keepdims", 2, false}};
constexpr AttributeSignature kAttributes118[] = {{"keepdims", 2, false}, {"noop_with_empty_axes", 2, false}};
constexpr AttributeSignature kAttributes119[] = {{"pattern", 3, false}};
constexpr AttributeSignature kAttributes120[] = {{"consumed_inputs", 7, false}, {"shape", 7, false}};
constexpr AttributeSignature kAttributes121[] = {{"allowzero", 2, false}};
constexpr AttributeSignature kAttributes122[] = {{"coordinate_transformation_mode", 3, false}, {"cubic_coeff_a", 1, false}, {"exclude_outside", 2, false}, {"extrapolation_value", 1, false}, {"mode", 3, false}, {"nearest_mode", 3, false}};
constexpr AttributeSignature kAttributes123[] = {{"antialias", 2, false}, {"axes", 7, false}, {"coordinate_transformation_mode", 3, false}, {"cubic_coeff_a", 1, false}, {"exclude_outside", 2, false}, {"extrapolation_value", 1, false}, {"keep_aspect_ratio_policy", 3, false}, {"mode", 3, false}, {"nearest_mode", 3, false}};
constexpr AttributeSignature kAttributes124[] = {{"batch_axis", 2, false}, {"time_axis", 2, false}};
constexpr AttributeSignature kAttributes125[] = {{"mode", 3, false}, {"output_height", 2, false}, {"output_width", 2, false}, {"sampling_ratio", 2, false}, {"spatial_scale", 1, false}};
constexpr AttributeSignature kAttributes126[] = {{"coordinate_transformation_mode", 3, false}, {"mode", 3, false}, {"output_height", 2, false}, {"output_width", 2, false}, {"sampling_ratio", 2, false}, {"spatial_scale", 1, false}};
constexpr AttributeSignature kAttributes127[] = {{"interleaved", 2, false}, {"num_heads", 2, false}, {"rotary_embedding_dim", 2, false}};
constexpr AttributeSignature kAttributes128[] = {{"onesided", 2, false}};
constexpr AttributeSignature kAttributes129[] = {{"body", 5, true}, {"directions", 7, false}, {"num_scan_inputs", 2, true}};
constexpr AttributeSignature kAttributes130[] = {{"body", 5, true}, {"num_scan_inputs", 2, true}, {"scan_input_axes", 7, false}, {"scan_input_directions", 7, false}, {"scan_output_axes", 7, false}, {"scan_output_directions", 7, false}};
constexpr AttributeSignature kAttributes131[] = {{"axis", 2, false}, {"reduction", 3, false}};
constexpr AttributeSignature kAttributes132[] = {{"reduction", 3, false}};
constexpr AttributeSignature kAttributes133[] = {{"alpha", 1, false}, {"consumed_inputs", 7, false}, {"gamma", 1, false}};
constexpr AttributeSignature kAttributes134[] = {{"alpha", 1, false}, {"gamma", 1, false}};
constexpr AttributeSignature kAttributes135[] = {{"dtype", 2, false}};
constexpr AttributeSignature kAttributes136[] = {{"end", 2, false}, {"start", 2, false}};
constexpr AttributeSignature kAttributes137[] = {{"bias", 1, false}, {"lambd", 1, false}};
constexpr AttributeSignature kAttributes138[] = {{"axes", 7, false}, {"ends", 7, true}, {"starts", 7, true}};
constexpr AttributeSignature kAttributes139[] = {{"axis", 2, false}, {"split", 7, false}};
constexpr AttributeSignature kAttributes140[] = {{"axis", 2, false}, {"num_outputs", 2, false}};
constexpr AttributeSignature kAttributes141[] = {{"case_change_action", 3, false}, {"is_case_sensitive", 2, false}, {"locale", 3, false}, {"stopwords", 8, false}};
constexpr AttributeSignature kAttributes142[] = {{"delimiter", 3, false}, {"maxsplit", 2, false}};
constexpr AttributeSignature kAttributes143[] = {{"axis", 2, false}, {"mode", 3, false}};
constexpr AttributeSignature kAttributes144[] = {{"max_gram_length", 2, true}, {"max_skip_count", 2, true}, {"min_gram_length", 2, true}, {"mode", 3, true}, {"ngram_counts", 7, true}, {"ngram_indexes", 7, true}, {"pool_int64s", 7, false}, {"pool_strings", 8, false}, {"weights", 6, false}};
constexpr AttributeSignature kAttributes145[] = {{"axis", 2, false}, {"k", 2, true}};
constexpr AttributeSignature kAttributes146[] = {{"axis", 2, false}, {"largest", 2, false}, {"sorted", 2, false}};
constexpr AttributeSignature kAttributes147[] = {{"perm", 7, false}};
constexpr AttributeSignature kAttributes148[] = {{"upper", 2, false}};
constexpr AttributeSignature kAttributes149[] = {{"axis", 2, false}, {"sorted", 2, false}};
constexpr AttributeSignature kAttributes150[] = {{"axis", 2, false}, {"bits", 2, false}, {"group_size", 2, false}, {"radix", 2, false}};
constexpr AttributeSignature kAttributes151[] = {{"axes", 7, true}};
constexpr AttributeSignature kAttributes152[] = {{"height_scale", 1, true}, {"mode", 3, false}, {"width_scale", 1, true}};
constexpr AttributeSignature kAttributes153[] = {{"mode", 3, false}, {"scales", 6, true}};
constexpr AttributeSignature kAttributes154[] = {{"threshold", 1, false}};
constexpr AttributeSignature kAttributes155[] = {{"cast_to", 3, false}, {"map_form", 3, false}, {"max_map", 2, false}};
constexpr AttributeSignature kAttributes156[] = {{"cats_int64s", 7, false}, {"cats_strings", 8, false}, {"default_int64", 2, false}, {"default_string", 3, false}};
constexpr AttributeSignature kAttributes157[] = {{"int64_vocabulary", 7, false}, {"string_vocabulary", 8, false}};
constexpr AttributeSignature kAttributes158[] = {{"inputdimensions", 7, false}};
constexpr AttributeSignature kAttributes159[] = {{"imputed_value_floats", 6, false}, {"imputed_value_int64s", 7, false}, {"replaced_value_float", 1, false}, {"replaced_value_int64", 2, false}};
constexpr AttributeSignature kAttributes160[] = {{"classes_strings", 8, false}, {"default_int64", 2, false}, {"default_string", 3, false}};
constexpr AttributeSignature kAttributes161[] = {{"default_float", 1, false}, {"default_int64", 2, false}, {"default_string", 3, false}, {"keys_floats", 6, false}, {"keys_int64s", 7, false}, {"keys_strings", 8, false}, {"values_floats", 6, false}, {"values_int64s", 7, false}, {"values_strings", 8, false}};
constexpr AttributeSignature kAttributes162[] = {{"default_float", 1, false}, {"default_int64", 2, false}, {"default_string", 3, false}, {"default_tensor", 4, false}, {"keys_floats", 6, false}, {"keys_int64s", 7, false}, {"keys_strings", 8, false}, {"keys_tensor", 4, false}, {"values_floats", 6, false}, {"values_int64s", 7, false}, {"values_strings", 8, false}, {"values_tensor", 4, false}};
constexpr AttributeSignature kAttributes163[] = {{"classlabels_ints", 7, false}, {"classlabels_strings", 8, false}, {"coefficients", 6, true}, {"intercepts", 6, false}, {"multi_class", 2, false}, {"post_transform", 3, false}};
constexpr AttributeSignature kAttributes164[] = {{"coefficients", 6, false}, {"intercepts", 6, false}, {"post_transform", 3, false}, {"targets", 2, false}};
constexpr AttributeSignature kAttributes165[] = {{"norm", 3, false}};
constexpr AttributeSignature kAttributes166[] = {{"cats_int64s", 7, false}, {"cats_strings", 8, false}, {"zeros", 2, false}};
constexpr AttributeSignature kAttributes167[] = {{"classlabels_ints", 7, false}, {"classlabels_strings", 8, false}, {"coefficients", 6, false}, {"kernel_params", 6, false}, {"kernel_type", 3, false}, {"post_transform", 3, false}, {"prob_a", 6, false}, {"prob_b", 6, false}, {"rho", 6, false}, {"support_vectors", 6, false}, {"vectors_per_class", 7, false}};
constexpr AttributeSignature kAttributes168[] = {{"coefficients", 6, false}, {"kernel_params", 6, false}, {"kernel_type", 3, false}, {"n_supports", 2, false}, {"one_class", 2, false}, {"post_transform", 3, false}, {"rho", 6, false}, {"support_vectors", 6, false}};
constexpr AttributeSignature kAttributes169[] = {{"offset", 6, false}, {"scale", 6, false}};
constexpr AttributeSignature kAttributes170[] = {{"aggregate_function", 2, false}, {"leaf_targetids", 7, true}, {"leaf_weights", 4, true}, {"membership_values", 4, false}, {"n_targets", 2, false}, {"nodes_falseleafs", 7, true}, {"nodes_falsenodeids", 7, true}, {"nodes_featureids", 7, true}, {"nodes_hitrates", 4, false}, {"nodes_missing_value_tracks_true", 7, false}, {"nodes_modes", 4, true}, {"nodes_splits", 4, true}, {"nodes_trueleafs", 7, true}, {"nodes_truenodeids", 7, true}, {"post_transform", 2, false}, {"tree_roots", 7, true}};
constexpr AttributeSignature kAttributes171[] = {{"base_values", 6, false}, {"class_ids", 7, false}, {"class_nodeids", 7, false}, {"class_treeids", 7, false}, {"class_weights", 6, false}, {"classlabels_int64s", 7, false}, {"classlabels_strings", 8, false}, {"nodes_falsenodeids", 7, false}, {"nodes_featureids", 7, false}, {"nodes_hitrates", 6, false}, {"nodes_missing_value_tracks_true", 7, false}, {"nodes_modes", 8, false}, {"nodes_nodeids", 7, false}, {"nodes_treeids", 7, false}, {"nodes_truenodeids", 7, false}, {"nodes_values", 6, false}, {"post_transform", 3, false}};
constexpr AttributeSignature kAttributes172[] = {{"base_values", 6, false}, {"base_values_as_tensor", 4, false}, {"class_ids", 7, false}, {"class_nodeids", 7, false}, {"class_treeids", 7, false}, {"class_weights", 6, false}, {"class_weights_as_tensor", 4, false}, {"classlabels_int64s", 7, false}, {"classlabels_strings", 8, false}, {"nodes_falsenodeids", 7, false}, {"nodes_featureids", 7, false}, {"nodes_hitrates", 6, false}, {"nodes_hitrates_as_tensor", 4, false}, {"nodes_missing_value_tracks_true", 7, false}, {"nodes_modes", 8, false}, {"nodes_nodeids", 7, false}, {"nodes_treeids", 7, false}, {"nodes_truenodeids", 7, false}, {"nodes_values", 6, false}, {"nodes_values_as_tensor", 4, false}, {"post_transform", 3, false}};
constexpr AttributeSignature kAttributes173[] = {{"aggregate_function", 3, false}, {"base_values", 6, false}, {"n_targets", 2, false}, {"nodes_falsenodeids", 7, false}, {"nodes_featureids", 7, false}, {"nodes_hitrates", 6, false}, {"nodes_missing_value_tracks_true", 7, false}, {"nodes_modes", 8, false}, {"nodes_nodeids", 7, false}, {"nodes_treeids", 7, false}, {"nodes_truenodeids", 7, false}, {"nodes_values", 6, false}, {"post_transform", 3, false}, {"target_ids", 7, false}, {"target_nodeids", 7, false}, {"target_treeids", 7, false}, {"target_weights", 6, false}};
constexpr AttributeSignature kAttributes174[] = {{"aggregate_function", 3, false}, {"base_values", 6, false}, {"base_values_as_tensor", 4, false}, {"n_targets", 2, false}, {"nodes_falsenodeids", 7, false}, {"nodes_featureids", 7, false}, {"nodes_hitrates", 6, false}, {"nodes_hitrates_as_tensor", 4, false}, {"nodes_missing_value_tracks_true", 7, false}, {"nodes_modes", 8, false}, {"nodes_nodeids", 7, false}, {"nodes_treeids", 7, false}, {"nodes_truenodeids", 7, false}, {"nodes_values", 6, false}, {"nodes_values_as_tensor", 4, false}, {"post_transform", 3, false}, {"target_ids", 7, false}, {"target_nodeids", 7, false}, {"target_treeids", 7, false}, {"target_weights", 6, false}, {"target_weights_as_tensor", 4, false}};
constexpr AttributeSignature kAttributes175[] = {{"classlabels_int64s", 7, false}, {"classlabels_strings", 8, false}};
constexpr OperatorVersion kOperatorVersions[] = {
  {{kStandardDomain, "Abs", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Abs", 6, kParameters1, kParameters1, {}}, false},
  {{kStandardDomain, "Abs", 13, kParameters2, kParameters2, {}}, false},
  {{kStandardDomain, "Acos", 7, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Acos", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Acosh", 9, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Acosh", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Add", 1, kParameters4, kParameters0, kAttributes1}, false},
  {{kStandardDomain, "Add", 6, kParameters5, kParameters6, kAttributes2}, false},
  {{kStandardDomain, "Add", 7, kParameters5, kParameters6, {}}, false},
  {{kStandardDomain, "Add", 13, kParameters7, kParameters8, {}}, false},
  {{kStandardDomain, "Add", 14, kParameters9, kParameters2, {}}, false},
  {{kStandardDomain, "AffineGrid", 20, kParameters10, kParameters3, kAttributes3}, false},
  {{kStandardDomain, "And", 1, kParameters11, kParameters12, kAttributes2}, false},
  {{kStandardDomain, "And", 7, kParameters11, kParameters12, {}}, false},
  {{kStandardDomain, "ArgMax", 1, kParameters13, kParameters14, kAttributes4}, false},
  {{kStandardDomain, "ArgMax", 11, kParameters13, kParameters14, kAttributes4}, false},
  {{kStandardDomain, "ArgMax", 12, kParameters13, kParameters14, kAttributes5}, false},
  {{kStandardDomain, "ArgMax", 13, kParameters15, kParameters14, kAttributes5}, false},
  {{kStandardDomain, "ArgMin", 1, kParameters13, kParameters14, kAttributes4}, false},
  {{kStandardDomain, "ArgMin", 11, kParameters13, kParameters14, kAttributes4}, false},
  {{kStandardDomain, "ArgMin", 12, kParameters13, kParameters14, kAttributes5}, false},
  {{kStandardDomain, "ArgMin", 13, kParameters15, kParameters14, kAttributes5}, false},
  {{kStandardDomain, "Asin", 7, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Asin", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Asinh", 9, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Asinh", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Atan", 7, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Atan", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Atanh", 9, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Atanh", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Attention", 23, kParameters16, kParameters17, kAttributes6}, false},
  {{kStandardDomain, "Attention", 24, kParameters18, kParameters17, kAttributes6}, false},
  {{kStandardDomain, "Attention", 25, kParameters18, kParameters17, kAttributes7}, false},
  {{kStandardDomain, "AveragePool", 1, kParameters0, kParameters0, kAttributes8}, false},
  {{kStandardDomain, "AveragePool", 7, kParameters0, kParameters0, kAttributes9}, false},
  {{kStandardDomain, "AveragePool", 10, kParameters0, kParameters0, kAttributes10}, false},
  {{kStandardDomain, "AveragePool", 11, kParameters0, kParameters0, kAttributes10}, false},
  {{kStandardDomain, "AveragePool", 19, kParameters0, kParameters0, kAttributes11}, false},
  {{kStandardDomain, "AveragePool", 22, kParameters3, kParameters3, kAttributes11}, false},
  {{kStandardDomain, "BatchNormalization", 1, kParameters19, kParameters20, kAttributes12}, false},
  {{kStandardDomain, "BatchNormalization", 6, kParameters19, kParameters20, kAttributes13}, false},
  {{kStandardDomain, "BatchNormalization", 7, kParameters19, kParameters20, kAttributes14}, false},
  {{kStandardDomain, "BatchNormalization", 9, kParameters19, kParameters20, kAttributes15}, false},
  {{kStandardDomain, "BatchNormalization", 14, kParameters21, kParameters22, kAttributes16}, false},
  {{kStandardDomain, "BatchNormalization", 15, kParameters23, kParameters24, kAttributes16}, false},
  {{kStandardDomain, "Bernoulli", 15, kParameters25, kParameters26, kAttributes17}, false},
  {{kStandardDomain, "Bernoulli", 22, kParameters27, kParameters26, kAttributes17}, false},
  {{kStandardDomain, "BitCast", 26, kParameters28, kParameters28, kAttributes18}, false},
  {{kStandardDomain, "BitShift", 11, kParameters29, kParameters30, kAttributes19}, false},
  {{kStandardDomain, "BitShift", 28, kParameters31, kParameters32, kAttributes19}, false},
  {{kStandardDomain, "BitwiseAnd", 18, kParameters31, kParameters32, {}}, false},
  {{kStandardDomain, "BitwiseNot", 18, kParameters32, kParameters32, {}}, false},
  {{kStandardDomain, "BitwiseOr", 18, kParameters31, kParameters32, {}}, false},
  {{kStandardDomain, "BitwiseXor", 18, kParameters31, kParameters32, {}}, false},
  {{kStandardDomain, "BlackmanWindow", 17, kParameters33, kParameters15, kAttributes20}, false},
  {{kStandardDomain, "Cast", 1, kParameters34, kParameters34, kAttributes21}, false},
  {{kStandardDomain, "Cast", 6, kParameters34, kParameters34, kAttributes18}, false},
  {{kStandardDomain, "Cast", 9, kParameters35, kParameters35, kAttributes18}, false},
  {{kStandardDomain, "Cast", 13, kParameters36, kParameters36, kAttributes18}, false},
  {{kStandardDomain, "Cast", 19, kParameters37, kParameters37, kAttributes22}, false},
  {{kStandardDomain, "Cast", 21, kParameters38, kParameters38, kAttributes22}, false},
  {{kStandardDomain, "Cast", 23, kParameters39, kParameters39, kAttributes22}, false},
  {{kStandardDomain, "Cast", 24, kParameters40, kParameters40, kAttributes23}, false},
  {{kStandardDomain, "Cast", 25, kParameters41, kParameters41, kAttributes23}, false},
  {{kStandardDomain, "Cast", 28, kParameters42, kParameters42, kAttributes23}, false},
  {{kStandardDomain, "CastLike", 15, kParameters43, kParameters44, {}}, false},
  {{kStandardDomain, "CastLike", 19, kParameters45, kParameters46, kAttributes24}, false},
  {{kStandardDomain, "CastLike", 21, kParameters47, kParameters48, kAttributes24}, false},
  {{kStandardDomain, "CastLike", 23, kParameters49, kParameters50, kAttributes24}, false},
  {{kStandardDomain, "CastLike", 24, kParameters51, kParameters52, kAttributes25}, false},
  {{kStandardDomain, "CastLike", 25, kParameters53, kParameters54, kAttributes25}, false},
  {{kStandardDomain, "CausalConvWithState", 27, kParameters55, kParameters56, kAttributes26}, false},
  {{kStandardDomain, "CausalConvWithState", 29, kParameters55, kParameters56, kAttributes27}, false},
  {{kStandardDomain, "Ceil", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Ceil", 6, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Ceil", 13, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Celu", 12, kParameters57, kParameters57, kAttributes28}, false},
  {{kStandardDomain, "Celu", 28, kParameters3, kParameters3, kAttributes28}, false},
  {{kStandardDomain, "CenterCropPad", 18, kParameters58, kParameters59, kAttributes29}, false},
  {{kStandardDomain, "Clip", 1, kParameters0, kParameters0, kAttributes30}, false},
  {{kStandardDomain, "Clip", 6, kParameters0, kParameters0, kAttributes31}, false},
  {{kStandardDomain, "Clip", 11, kParameters60, kParameters0, {}}, false},
  {{kStandardDomain, "Clip", 12, kParameters61, kParameters1, {}}, false},
  {{kStandardDomain, "Clip", 13, kParameters62, kParameters2, {}}, false},
  {{kStandardDomain, "Col2Im", 18, kParameters63, kParameters59, kAttributes32}, false},
  {{kStandardDomain, "Compress", 9, kParameters64, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "Compress", 11, kParameters64, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "Compress", 28, kParameters66, kParameters59, kAttributes33}, false},
  {{kStandardDomain, "Concat", 1, kParameters67, kParameters0, kAttributes33}, false},
  {{kStandardDomain, "Concat", 4, kParameters68, kParameters65, kAttributes34}, false},
  {{kStandardDomain, "Concat", 11, kParameters68, kParameters65, kAttributes34}, false},
  {{kStandardDomain, "Concat", 13, kParameters69, kParameters59, kAttributes34}, false},
  {{kStandardDomain, "ConcatFromSequence", 11, kParameters70, kParameters71, kAttributes35}, false},
  {{kStandardDomain, "Constant", 1, {}, kParameters25, kAttributes36}, false},
  {{kStandardDomain, "Constant", 9, {}, kParameters71, kAttributes36}, false},
  {{kStandardDomain, "Constant", 11, {}, kParameters71, kAttributes37}, false},
  {{kStandardDomain, "Constant", 12, {}, kParameters71, kAttributes38}, false},
  {{kStandardDomain, "Constant", 13, {}, kParameters72, kAttributes38}, false},
  {{kStandardDomain, "Constant", 19, {}, kParameters73, kAttributes38}, false},
  {{kStandardDomain, "Constant", 21, {}, kParameters74, kAttributes38}, false},
  {{kStandardDomain, "Constant", 23, {}, kParameters75, kAttributes38}, false},
  {{kStandardDomain, "Constant", 24, {}, kParameters76, kAttributes38}, false},
  {{kStandardDomain, "Constant", 25, {}, kParameters77, kAttributes38}, false},
  {{kStandardDomain, "ConstantOfShape", 9, kParameters14, kParameters34, kAttributes39}, false},
  {{kStandardDomain, "ConstantOfShape", 20, kParameters14, kParameters78, kAttributes39}, false},
  {{kStandardDomain, "ConstantOfShape", 21, kParameters14, kParameters79, kAttributes39}, false},
  {{kStandardDomain, "ConstantOfShape", 23, kParameters14, kParameters80, kAttributes39}, false},
  {{kStandardDomain, "ConstantOfShape", 24, kParameters14, kParameters81, kAttributes39}, false},
  {{kStandardDomain, "ConstantOfShape", 25, kParameters14, kParameters82, kAttributes39}, false},
  {{kStandardDomain, "Conv", 1, kParameters83, kParameters0, kAttributes40}, false},
  {{kStandardDomain, "Conv", 11, kParameters83, kParameters0, kAttributes40}, false},
  {{kStandardDomain, "Conv", 22, kParameters84, kParameters3, kAttributes40}, false},
  {{kStandardDomain, "ConvInteger", 10, kParameters85, kParameters86, kAttributes40}, false},
  {{kStandardDomain, "ConvTranspose", 1, kParameters83, kParameters0, kAttributes41}, false},
  {{kStandardDomain, "ConvTranspose", 11, kParameters83, kParameters0, kAttributes41}, false},
  {{kStandardDomain, "ConvTranspose", 22, kParameters84, kParameters3, kAttributes41}, false},
  {{kStandardDomain, "Cos", 7, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Cos", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Cosh", 9, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Cosh", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "CumProd", 26, kParameters87, kParameters8, kAttributes42}, false},
  {{kStandardDomain, "CumSum", 11, kParameters88, kParameters89, kAttributes42}, false},
  {{kStandardDomain, "CumSum", 14, kParameters87, kParameters8, kAttributes42}, false},
  {{kStandardDomain, "DFT", 17, kParameters90, kParameters3, kAttributes43}, false},
  {{kStandardDomain, "DFT", 20, kParameters91, kParameters3, kAttributes44}, false},
  {{kStandardDomain, "DeformConv", 19, kParameters92, kParameters0, kAttributes45}, false},
  {{kStandardDomain, "DeformConv", 22, kParameters93, kParameters3, kAttributes45}, false},
  {{kStandardDomain, "DepthToSpace", 1, kParameters65, kParameters65, kAttributes46}, false},
  {{kStandardDomain, "DepthToSpace", 11, kParameters65, kParameters65, kAttributes47}, false},
  {{kStandardDomain, "DepthToSpace", 13, kParameters59, kParameters59, kAttributes47}, false},
  {{kStandardDomain, "DepthToSpace", 28, kParameters59, kParameters59, kAttributes47}, false},
  {{kStandardDomain, "DequantizeLinear", 10, kParameters94, kParameters95, {}}, false},
  {{kStandardDomain, "DequantizeLinear", 13, kParameters94, kParameters95, kAttributes33}, false},
  {{kStandardDomain, "DequantizeLinear", 19, kParameters96, kParameters97, kAttributes33}, false},
  {{kStandardDomain, "DequantizeLinear", 21, kParameters98, kParameters97, kAttributes48}, false},
  {{kStandardDomain, "DequantizeLinear", 23, kParameters99, kParameters100, kAttributes49}, false},
  {{kStandardDomain, "DequantizeLinear", 24, kParameters101, kParameters100, kAttributes49}, false},
  {{kStandardDomain, "DequantizeLinear", 25, kParameters102, kParameters100, kAttributes49}, false},
  {{kStandardDomain, "DequantizeLinear", 28, kParameters103, kParameters100, kAttributes49}, false},
  {{kStandardDomain, "DequantizePacked", 29, kParameters104, kParameters27, kAttributes50}, false},
  {{kStandardDomain, "Det", 11, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Det", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Div", 1, kParameters4, kParameters0, kAttributes1}, false},
  {{kStandardDomain, "Div", 6, kParameters5, kParameters6, kAttributes2}, false},
  {{kStandardDomain, "Div", 7, kParameters5, kParameters6, {}}, false},
  {{kStandardDomain, "Div", 13, kParameters7, kParameters8, {}}, false},
  {{kStandardDomain, "Div", 14, kParameters9, kParameters2, {}}, false},
  {{kStandardDomain, "Dropout", 1, kParameters0, kParameters105, kAttributes51}, false},
  {{kStandardDomain, "Dropout", 6, kParameters0, kParameters105, kAttributes52}, false},
  {{kStandardDomain, "Dropout", 7, kParameters0, kParameters105, kAttributes53}, false},
  {{kStandardDomain, "Dropout", 10, kParameters0, kParameters106, kAttributes53}, false},
  {{kStandardDomain, "Dropout", 12, kParameters107, kParameters108, kAttributes54}, false},
  {{kStandardDomain, "Dropout", 13, kParameters109, kParameters110, kAttributes54}, false},
  {{kStandardDomain, "Dropout", 22, kParameters111, kParameters112, kAttributes54}, false},
  {{kStandardDomain, "DynamicQuantizeLinear", 11, kParameters95, kParameters113, {}}, false},
  {{kStandardDomain, "Einsum", 12, kParameters114, kParameters1, kAttributes55}, false},
  {{kStandardDomain, "Einsum", 28, kParameters115, kParameters2, kAttributes55}, false},
  {{kStandardDomain, "Elu", 1, kParameters0, kParameters0, kAttributes56}, false},
  {{kStandardDomain, "Elu", 6, kParameters0, kParameters0, kAttributes28}, false},
  {{kStandardDomain, "Elu", 22, kParameters3, kParameters3, kAttributes28}, false},
  {{kStandardDomain, "Equal", 1, kParameters116, kParameters12, kAttributes2}, false},
  {{kStandardDomain, "Equal", 7, kParameters116, kParameters12, {}}, false},
  {{kStandardDomain, "Equal", 11, kParameters117, kParameters12, {}}, false},
  {{kStandardDomain, "Equal", 13, kParameters118, kParameters12, {}}, false},
  {{kStandardDomain, "Equal", 19, kParameters119, kParameters12, {}}, false},
  {{kStandardDomain, "Erf", 9, kParameters1, kParameters1, {}}, false},
  {{kStandardDomain, "Erf", 13, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Exp", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Exp", 6, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Exp", 13, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Expand", 8, kParameters120, kParameters65, {}}, false},
  {{kStandardDomain, "Expand", 13, kParameters121, kParameters59, {}}, false},
  {{kStandardDomain, "Expm1", 29, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "EyeLike", 9, kParameters34, kParameters34, kAttributes57}, false},
  {{kStandardDomain, "EyeLike", 22, kParameters26, kParameters26, kAttributes57}, false},
  {{kStandardDomain, "Flatten", 1, kParameters0, kParameters0, kAttributes33}, false},
  {{kStandardDomain, "Flatten", 9, kParameters65, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "Flatten", 11, kParameters65, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "Flatten", 13, kParameters59, kParameters59, kAttributes33}, false},
  {{kStandardDomain, "Flatten", 21, kParameters122, kParameters122, kAttributes33}, false},
  {{kStandardDomain, "Flatten", 23, kParameters123, kParameters123, kAttributes33}, false},
  {{kStandardDomain, "Flatten", 24, kParameters124, kParameters124, kAttributes33}, false},
  {{kStandardDomain, "Flatten", 25, kParameters125, kParameters125, kAttributes33}, false},
  {{kStandardDomain, "Floor", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Floor", 6, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Floor", 13, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "GRU", 1, kParameters126, kParameters127, kAttributes58}, false},
  {{kStandardDomain, "GRU", 3, kParameters126, kParameters128, kAttributes59}, false},
  {{kStandardDomain, "GRU", 7, kParameters126, kParameters128, kAttributes60}, false},
  {{kStandardDomain, "GRU", 14, kParameters126, kParameters128, kAttributes61}, false},
  {{kStandardDomain, "GRU", 22, kParameters129, kParameters130, kAttributes61}, false},
  {{kStandardDomain, "Gather", 1, kParameters131, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "Gather", 11, kParameters131, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "Gather", 13, kParameters58, kParameters59, kAttributes33}, false},
  {{kStandardDomain, "GatherElements", 11, kParameters131, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "GatherElements", 13, kParameters58, kParameters59, kAttributes33}, false},
  {{kStandardDomain, "GatherND", 11, kParameters120, kParameters65, {}}, false},
  {{kStandardDomain, "GatherND", 12, kParameters120, kParameters65, kAttributes62}, false},
  {{kStandardDomain, "GatherND", 13, kParameters121, kParameters59, kAttributes62}, false},
  {{kStandardDomain, "GatherND", 29, kParameters58, kParameters59, kAttributes62}, false},
  {{kStandardDomain, "GeGLU", 29, kParameters132, kParameters3, kAttributes63}, false},
  {{kStandardDomain, "Gelu", 20, kParameters3, kParameters3, kAttributes63}, false},
  {{kStandardDomain, "Gemm", 1, kParameters133, kParameters0, kAttributes64}, false},
  {{kStandardDomain, "Gemm", 6, kParameters133, kParameters0, kAttributes64}, false},
  {{kStandardDomain, "Gemm", 7, kParameters133, kParameters0, kAttributes65}, false},
  {{kStandardDomain, "Gemm", 9, kParameters134, kParameters6, kAttributes65}, false},
  {{kStandardDomain, "Gemm", 11, kParameters135, kParameters6, kAttributes65}, false},
  {{kStandardDomain, "Gemm", 13, kParameters136, kParameters8, kAttributes65}, false},
  {{kStandardDomain, "Gemm", 29, kParameters136, kParameters8, kAttributes65}, false},
  {{kStandardDomain, "GlobalAveragePool", 1, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "GlobalAveragePool", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "GlobalLpPool", 1, kParameters0, kParameters0, kAttributes66}, false},
  {{kStandardDomain, "GlobalLpPool", 2, kParameters0, kParameters0, kAttributes67}, false},
  {{kStandardDomain, "GlobalLpPool", 22, kParameters3, kParameters3, kAttributes67}, false},
  {{kStandardDomain, "GlobalMaxPool", 1, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "GlobalMaxPool", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Greater", 1, kParameters4, kParameters12, kAttributes2}, false},
  {{kStandardDomain, "Greater", 7, kParameters4, kParameters12, {}}, false},
  {{kStandardDomain, "Greater", 9, kParameters137, kParameters12, {}}, false},
  {{kStandardDomain, "Greater", 13, kParameters9, kParameters12, {}}, false},
  {{kStandardDomain, "GreaterOrEqual", 12, kParameters137, kParameters12, {}}, false},
  {{kStandardDomain, "GreaterOrEqual", 16, kParameters9, kParameters12, {}}, false},
  {{kStandardDomain, "GridSample", 16, kParameters138, kParameters65, kAttributes68}, false},
  {{kStandardDomain, "GridSample", 20, kParameters138, kParameters65, kAttributes68}, false},
  {{kStandardDomain, "GridSample", 22, kParameters139, kParameters59, kAttributes68}, false},
  {{kStandardDomain, "GroupNormalization", 18, kParameters140, kParameters3, kAttributes69}, true},
  {{kStandardDomain, "GroupNormalization", 21, kParameters140, kParameters3, kAttributes70}, false},
  {{kStandardDomain, "GroupedMatMul", 29, kParameters141, kParameters3, kAttributes71}, false},
  {{kStandardDomain, "HammingWindow", 17, kParameters33, kParameters15, kAttributes20}, false},
  {{kStandardDomain, "HammingWindow", 29, kParameters33, kParameters15, kAttributes72}, false},
  {{kStandardDomain, "HannWindow", 17, kParameters33, kParameters15, kAttributes20}, false},
  {{kStandardDomain, "HardSigmoid", 1, kParameters0, kParameters0, kAttributes73}, false},
  {{kStandardDomain, "HardSigmoid", 6, kParameters0, kParameters0, kAttributes74}, false},
  {{kStandardDomain, "HardSigmoid", 22, kParameters3, kParameters3, kAttributes74}, false},
  {{kStandardDomain, "HardSwish", 14, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "HardSwish", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Hardmax", 1, kParameters0, kParameters0, kAttributes33}, false},
  {{kStandardDomain, "Hardmax", 11, kParameters0, kParameters0, kAttributes33}, false},
  {{kStandardDomain, "Hardmax", 13, kParameters3, kParameters3, kAttributes33}, false},
  {{kStandardDomain, "Identity", 1, kParameters65, kParameters65, {}}, false},
  {{kStandardDomain, "Identity", 13, kParameters59, kParameters59, {}}, false},
  {{kStandardDomain, "Identity", 14, kParameters142, kParameters142, {}}, false},
  {{kStandardDomain, "Identity", 16, kParameters142, kParameters142, {}}, false},
  {{kStandardDomain, "Identity", 19, kParameters143, kParameters143, {}}, false},
  {{kStandardDomain, "Identity", 21, kParameters144, kParameters144, {}}, false},
  {{kStandardDomain, "Identity", 23, kParameters145, kParameters145, {}}, false},
  {{kStandardDomain, "Identity", 24, kParameters146, kParameters146, {}}, false},
  {{kStandardDomain, "Identity", 25, kParameters147, kParameters147, {}}, false},
  {{kStandardDomain, "If", 1, kParameters12, kParameters148, kAttributes75}, false},
  {{kStandardDomain, "If", 11, kParameters12, kParameters148, kAttributes75}, false},
  {{kStandardDomain, "If", 13, kParameters12, kParameters149, kAttributes75}, false},
  {{kStandardDomain, "If", 16, kParameters12, kParameters150, kAttributes75}, false},
  {{kStandardDomain, "If", 19, kParameters12, kParameters151, kAttributes75}, false},
  {{kStandardDomain, "If", 21, kParameters12, kParameters152, kAttributes75}, false},
  {{kStandardDomain, "If", 23, kParameters12, kParameters153, kAttributes75}, false},
  {{kStandardDomain, "If", 24, kParameters12, kParameters154, kAttributes75}, false},
  {{kStandardDomain, "If", 25, kParameters12, kParameters155, kAttributes75}, false},
  {{kStandardDomain, "ImageDecoder", 20, kParameters104, kParameters104, kAttributes76}, false},
  {{kStandardDomain, "InstanceNormalization", 1, kParameters133, kParameters0, kAttributes77}, false},
  {{kStandardDomain, "InstanceNormalization", 6, kParameters133, kParameters0, kAttributes78}, false},
  {{kStandardDomain, "InstanceNormalization", 22, kParameters140, kParameters3, kAttributes78}, false},
  {{kStandardDomain, "IsInf", 10, kParameters156, kParameters12, kAttributes79}, false},
  {{kStandardDomain, "IsInf", 20, kParameters157, kParameters12, kAttributes79}, false},
  {{kStandardDomain, "IsNaN", 9, kParameters25, kParameters12, {}}, false},
  {{kStandardDomain, "IsNaN", 13, kParameters27, kParameters12, {}}, false},
  {{kStandardDomain, "IsNaN", 20, kParameters157, kParameters12, {}}, false},
  {{kStandardDomain, "LRN", 1, kParameters0, kParameters0, kAttributes80}, false},
  {{kStandardDomain, "LRN", 13, kParameters3, kParameters3, kAttributes80}, false},
  {{kStandardDomain, "LSTM", 1, kParameters158, kParameters159, kAttributes81}, false},
  {{kStandardDomain, "LSTM", 7, kParameters158, kParameters159, kAttributes82}, false},
  {{kStandardDomain, "LSTM", 14, kParameters158, kParameters159, kAttributes83}, false},
  {{kStandardDomain, "LSTM", 22, kParameters160, kParameters161, kAttributes83}, false},
  {{kStandardDomain, "LayerNormalization", 17, kParameters84, kParameters162, kAttributes84}, false},
  {{kStandardDomain, "LeakyRelu", 1, kParameters0, kParameters0, kAttributes56}, false},
  {{kStandardDomain, "LeakyRelu", 6, kParameters0, kParameters0, kAttributes28}, false},
  {{kStandardDomain, "LeakyRelu", 16, kParameters3, kParameters3, kAttributes28}, false},
  {{kStandardDomain, "Less", 1, kParameters4, kParameters12, kAttributes2}, false},
  {{kStandardDomain, "Less", 7, kParameters4, kParameters12, {}}, false},
  {{kStandardDomain, "Less", 9, kParameters137, kParameters12, {}}, false},
  {{kStandardDomain, "Less", 13, kParameters9, kParameters12, {}}, false},
  {{kStandardDomain, "LessOrEqual", 12, kParameters137, kParameters12, {}}, false},
  {{kStandardDomain, "LessOrEqual", 16, kParameters9, kParameters12, {}}, false},
  {{kStandardDomain, "LinearAttention", 27, kParameters163, kParameters164, kAttributes85}, false},
  {{kStandardDomain, "LinearAttention", 29, kParameters163, kParameters165, kAttributes86}, false},
  {{kStandardDomain, "Log", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Log", 6, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Log", 13, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Log1p", 29, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "LogCumSumExp", 29, kParameters3, kParameters3, kAttributes33}, false},
  {{kStandardDomain, "LogSoftmax", 1, kParameters0, kParameters0, kAttributes33}, false},
  {{kStandardDomain, "LogSoftmax", 11, kParameters0, kParameters0, kAttributes33}, false},
  {{kStandardDomain, "LogSoftmax", 13, kParameters3, kParameters3, kAttributes33}, false},
  {{kStandardDomain, "Loop", 1, kParameters166, kParameters148, kAttributes87}, false},
  {{kStandardDomain, "Loop", 11, kParameters167, kParameters148, kAttributes87}, false},
  {{kStandardDomain, "Loop", 13, kParameters168, kParameters149, kAttributes87}, false},
  {{kStandardDomain, "Loop", 16, kParameters169, kParameters150, kAttributes87}, false},
  {{kStandardDomain, "Loop", 19, kParameters170, kParameters151, kAttributes87}, false},
  {{kStandardDomain, "Loop", 21, kParameters171, kParameters152, kAttributes87}, false},
  {{kStandardDomain, "Loop", 23, kParameters172, kParameters153, kAttributes87}, false},
  {{kStandardDomain, "Loop", 24, kParameters173, kParameters154, kAttributes87}, false},
  {{kStandardDomain, "Loop", 25, kParameters174, kParameters155, kAttributes87}, false},
  {{kStandardDomain, "LpNormalization", 1, kParameters0, kParameters0, kAttributes88}, false},
  {{kStandardDomain, "LpNormalization", 22, kParameters3, kParameters3, kAttributes88}, false},
  {{kStandardDomain, "LpPool", 1, kParameters0, kParameters0, kAttributes89}, false},
  {{kStandardDomain, "LpPool", 2, kParameters0, kParameters0, kAttributes90}, false},
  {{kStandardDomain, "LpPool", 11, kParameters0, kParameters0, kAttributes90}, false},
  {{kStandardDomain, "LpPool", 18, kParameters0, kParameters0, kAttributes91}, false},
  {{kStandardDomain, "LpPool", 22, kParameters3, kParameters3, kAttributes91}, false},
  {{kStandardDomain, "MatMul", 1, kParameters4, kParameters0, {}}, false},
  {{kStandardDomain, "MatMul", 9, kParameters5, kParameters6, {}}, false},
  {{kStandardDomain, "MatMul", 13, kParameters7, kParameters8, {}}, false},
  {{kStandardDomain, "MatMulInteger", 10, kParameters85, kParameters86, {}}, false},
  {{kStandardDomain, "Max", 1, kParameters67, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Max", 6, kParameters67, kParameters0, {}}, false},
  {{kStandardDomain, "Max", 8, kParameters67, kParameters0, {}}, false},
  {{kStandardDomain, "Max", 12, kParameters114, kParameters1, {}}, false},
  {{kStandardDomain, "Max", 13, kParameters115, kParameters2, {}}, false},
  {{kStandardDomain, "MaxPool", 1, kParameters0, kParameters0, kAttributes8}, false},
  {{kStandardDomain, "MaxPool", 8, kParameters0, kParameters175, kAttributes92}, false},
  {{kStandardDomain, "MaxPool", 10, kParameters0, kParameters175, kAttributes93}, false},
  {{kStandardDomain, "MaxPool", 11, kParameters0, kParameters175, kAttributes93}, false},
  {{kStandardDomain, "MaxPool", 12, kParameters176, kParameters177, kAttributes93}, false},
  {{kStandardDomain, "MaxPool", 22, kParameters178, kParameters179, kAttributes93}, false},
  {{kStandardDomain, "MaxRoiPool", 1, kParameters4, kParameters0, kAttributes94}, false},
  {{kStandardDomain, "MaxRoiPool", 22, kParameters132, kParameters3, kAttributes94}, false},
  {{kStandardDomain, "MaxUnpool", 9, kParameters180, kParameters0, kAttributes95}, false},
  {{kStandardDomain, "MaxUnpool", 11, kParameters180, kParameters0, kAttributes95}, false},
  {{kStandardDomain, "MaxUnpool", 22, kParameters181, kParameters3, kAttributes95}, false},
  {{kStandardDomain, "Mean", 1, kParameters67, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Mean", 6, kParameters67, kParameters0, {}}, false},
  {{kStandardDomain, "Mean", 8, kParameters67, kParameters0, {}}, false},
  {{kStandardDomain, "Mean", 13, kParameters182, kParameters3, {}}, false},
  {{kStandardDomain, "MeanVarianceNormalization", 9, kParameters0, kParameters0, kAttributes29}, false},
  {{kStandardDomain, "MeanVarianceNormalization", 13, kParameters3, kParameters3, kAttributes29}, false},
  {{kStandardDomain, "MeanVarianceNormalization", 29, kParameters3, kParameters3, kAttributes96}, false},
  {{kStandardDomain, "MelWeightMatrix", 17, kParameters183, kParameters15, kAttributes97}, false},
  {{kStandardDomain, "Min", 1, kParameters67, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Min", 6, kParameters67, kParameters0, {}}, false},
  {{kStandardDomain, "Min", 8, kParameters67, kParameters0, {}}, false},
  {{kStandardDomain, "Min", 12, kParameters114, kParameters1, {}}, false},
  {{kStandardDomain, "Min", 13, kParameters115, kParameters2, {}}, false},
  {{kStandardDomain, "Mish", 18, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Mish", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Mod", 10, kParameters137, kParameters1, kAttributes98}, false},
  {{kStandardDomain, "Mod", 13, kParameters9, kParameters2, kAttributes98}, false},
  {{kStandardDomain, "Mod", 28, kParameters9, kParameters2, kAttributes98}, false},
  {{kStandardDomain, "Mul", 1, kParameters4, kParameters0, kAttributes1}, false},
  {{kStandardDomain, "Mul", 6, kParameters5, kParameters6, kAttributes2}, false},
  {{kStandardDomain, "Mul", 7, kParameters5, kParameters6, {}}, false},
  {{kStandardDomain, "Mul", 13, kParameters7, kParameters8, {}}, false},
  {{kStandardDomain, "Mul", 14, kParameters9, kParameters2, {}}, false},
  {{kStandardDomain, "Multinomial", 7, kParameters25, kParameters33, kAttributes99}, false},
  {{kStandardDomain, "Multinomial", 22, kParameters27, kParameters33, kAttributes99}, false},
  {{kStandardDomain, "Neg", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Neg", 6, kParameters184, kParameters184, {}}, false},
  {{kStandardDomain, "Neg", 13, kParameters185, kParameters185, {}}, false},
  {{kStandardDomain, "NegativeLogLikelihoodLoss", 12, kParameters186, kParameters0, kAttributes100}, false},
  {{kStandardDomain, "NegativeLogLikelihoodLoss", 13, kParameters186, kParameters0, kAttributes100}, false},
  {{kStandardDomain, "NegativeLogLikelihoodLoss", 22, kParameters187, kParameters3, kAttributes100}, false},
  {{kStandardDomain, "NonMaxSuppression", 10, kParameters188, kParameters14, kAttributes101}, false},
  {{kStandardDomain, "NonMaxSuppression", 11, kParameters188, kParameters14, kAttributes101}, false},
  {{kStandardDomain, "NonZero", 9, kParameters71, kParameters14, {}}, false},
  {{kStandardDomain, "NonZero", 13, kParameters72, kParameters14, {}}, false},
  {{kStandardDomain, "Not", 1, kParameters189, kParameters189, {}}, false},
  {{kStandardDomain, "OneHot", 9, kParameters190, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "OneHot", 11, kParameters190, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "OneHot", 28, kParameters191, kParameters59, kAttributes33}, false},
  {{kStandardDomain, "Optional", 15, kParameters192, kParameters70, kAttributes102}, false},
  {{kStandardDomain, "Optional", 28, kParameters193, kParameters70, kAttributes102}, false},
  {{kStandardDomain, "OptionalGetElement", 15, kParameters70, kParameters194, {}}, false},
  {{kStandardDomain, "OptionalGetElement", 18, kParameters194, kParameters194, {}}, false},
  {{kStandardDomain, "OptionalGetElement", 28, kParameters195, kParameters195, {}}, false},
  {{kStandardDomain, "OptionalHasElement", 15, kParameters70, kParameters12, {}}, false},
  {{kStandardDomain, "OptionalHasElement", 18, kParameters192, kParameters12, {}}, false},
  {{kStandardDomain, "OptionalHasElement", 28, kParameters193, kParameters12, {}}, false},
  {{kStandardDomain, "Or", 1, kParameters11, kParameters12, kAttributes2}, false},
  {{kStandardDomain, "Or", 7, kParameters11, kParameters12, {}}, false},
  {{kStandardDomain, "PRelu", 1, kParameters4, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "PRelu", 6, kParameters4, kParameters0, {}}, false},
  {{kStandardDomain, "PRelu", 7, kParameters4, kParameters0, {}}, false},
  {{kStandardDomain, "PRelu", 9, kParameters5, kParameters6, {}}, false},
  {{kStandardDomain, "PRelu", 16, kParameters7, kParameters8, {}}, false},
  {{kStandardDomain, "Pack", 29, kParameters104, kParameters196, kAttributes103}, false},
  {{kStandardDomain, "Pad", 1, kParameters0, kParameters0, kAttributes104}, false},
  {{kStandardDomain, "Pad", 2, kParameters0, kParameters0, kAttributes105}, false},
  {{kStandardDomain, "Pad", 11, kParameters197, kParameters1, kAttributes106}, false},
  {{kStandardDomain, "Pad", 13, kParameters198, kParameters59, kAttributes106}, false},
  {{kStandardDomain, "Pad", 18, kParameters199, kParameters59, kAttributes106}, false},
  {{kStandardDomain, "Pad", 19, kParameters199, kParameters59, kAttributes106}, false},
  {{kStandardDomain, "Pad", 21, kParameters200, kParameters122, kAttributes106}, false},
  {{kStandardDomain, "Pad", 23, kParameters201, kParameters123, kAttributes106}, false},
  {{kStandardDomain, "Pad", 24, kParameters202, kParameters124, kAttributes106}, false},
  {{kStandardDomain, "Pad", 25, kParameters203, kParameters125, kAttributes106}, false},
  {{kStandardDomain, "Pow", 1, kParameters4, kParameters0, kAttributes2}, false},
  {{kStandardDomain, "Pow", 7, kParameters4, kParameters0, {}}, false},
  {{kStandardDomain, "Pow", 12, kParameters204, kParameters205, {}}, false},
  {{kStandardDomain, "Pow", 13, kParameters206, kParameters207, {}}, false},
  {{kStandardDomain, "Pow", 15, kParameters208, kParameters207, {}}, false},
  {{kStandardDomain, "QLinearConv", 10, kParameters209, kParameters210, kAttributes40}, false},
  {{kStandardDomain, "QLinearMatMul", 10, kParameters211, kParameters210, {}}, false},
  {{kStandardDomain, "QLinearMatMul", 21, kParameters212, kParameters213, {}}, false},
  {{kStandardDomain, "QuantizeLinear", 10, kParameters214, kParameters215, {}}, false},
  {{kStandardDomain, "QuantizeLinear", 13, kParameters214, kParameters215, kAttributes33}, false},
  {{kStandardDomain, "QuantizeLinear", 19, kParameters216, kParameters217, kAttributes107}, false},
  {{kStandardDomain, "QuantizeLinear", 21, kParameters218, kParameters219, kAttributes108}, false},
  {{kStandardDomain, "QuantizeLinear", 23, kParameters220, kParameters221, kAttributes109}, false},
  {{kStandardDomain, "QuantizeLinear", 24, kParameters222, kParameters221, kAttributes109}, false},
  {{kStandardDomain, "QuantizeLinear", 25, kParameters223, kParameters224, kAttributes109}, false},
  {{kStandardDomain, "QuantizeLinear", 28, kParameters225, kParameters226, kAttributes109}, false},
  {{kStandardDomain, "RMSNormalization", 23, kParameters227, kParameters3, kAttributes84}, false},
  {{kStandardDomain, "RNN", 1, kParameters126, kParameters128, kAttributes58}, false},
  {{kStandardDomain, "RNN", 7, kParameters126, kParameters128, kAttributes110}, false},
  {{kStandardDomain, "RNN", 14, kParameters126, kParameters128, kAttributes111}, false},
  {{kStandardDomain, "RNN", 22, kParameters129, kParameters130, kAttributes111}, false},
  {{kStandardDomain, "RandomNormal", 1, {}, kParameters25, kAttributes112}, false},
  {{kStandardDomain, "RandomNormal", 22, {}, kParameters27, kAttributes112}, false},
  {{kStandardDomain, "RandomNormalLike", 1, kParameters71, kParameters25, kAttributes113}, false},
  {{kStandardDomain, "RandomNormalLike", 22, kParameters72, kParameters27, kAttributes113}, false},
  {{kStandardDomain, "RandomUniform", 1, {}, kParameters25, kAttributes114}, false},
  {{kStandardDomain, "RandomUniform", 22, {}, kParameters27, kAttributes114}, false},
  {{kStandardDomain, "RandomUniformLike", 1, kParameters71, kParameters25, kAttributes115}, false},
  {{kStandardDomain, "RandomUniformLike", 22, kParameters72, kParameters27, kAttributes115}, false},
  {{kStandardDomain, "Range", 11, kParameters228, kParameters229, {}}, false},
  {{kStandardDomain, "Range", 27, kParameters230, kParameters231, kAttributes116}, false},
  {{kStandardDomain, "Reciprocal", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Reciprocal", 6, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Reciprocal", 13, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "ReduceL1", 1, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceL1", 11, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceL1", 13, kParameters8, kParameters8, kAttributes117}, false},
  {{kStandardDomain, "ReduceL1", 18, kParameters232, kParameters8, kAttributes118}, false},
  {{kStandardDomain, "ReduceL2", 1, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceL2", 11, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceL2", 13, kParameters8, kParameters8, kAttributes117}, false},
  {{kStandardDomain, "ReduceL2", 18, kParameters232, kParameters8, kAttributes118}, false},
  {{kStandardDomain, "ReduceLogSum", 1, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceLogSum", 11, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceLogSum", 13, kParameters8, kParameters8, kAttributes117}, false},
  {{kStandardDomain, "ReduceLogSum", 18, kParameters232, kParameters8, kAttributes118}, false},
  {{kStandardDomain, "ReduceLogSum", 28, kParameters233, kParameters3, kAttributes118}, false},
  {{kStandardDomain, "ReduceLogSumExp", 1, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceLogSumExp", 11, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceLogSumExp", 13, kParameters8, kParameters8, kAttributes117}, false},
  {{kStandardDomain, "ReduceLogSumExp", 18, kParameters232, kParameters8, kAttributes118}, false},
  {{kStandardDomain, "ReduceLogSumExp", 28, kParameters233, kParameters3, kAttributes118}, false},
  {{kStandardDomain, "ReduceMax", 1, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceMax", 11, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceMax", 12, kParameters234, kParameters234, kAttributes117}, false},
  {{kStandardDomain, "ReduceMax", 13, kParameters235, kParameters235, kAttributes117}, false},
  {{kStandardDomain, "ReduceMax", 18, kParameters236, kParameters235, kAttributes118}, false},
  {{kStandardDomain, "ReduceMax", 20, kParameters237, kParameters238, kAttributes118}, false},
  {{kStandardDomain, "ReduceMean", 1, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceMean", 11, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceMean", 13, kParameters8, kParameters8, kAttributes117}, false},
  {{kStandardDomain, "ReduceMean", 18, kParameters232, kParameters8, kAttributes118}, false},
  {{kStandardDomain, "ReduceMin", 1, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceMin", 11, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceMin", 12, kParameters234, kParameters234, kAttributes117}, false},
  {{kStandardDomain, "ReduceMin", 13, kParameters235, kParameters235, kAttributes117}, false},
  {{kStandardDomain, "ReduceMin", 18, kParameters236, kParameters235, kAttributes118}, false},
  {{kStandardDomain, "ReduceMin", 20, kParameters237, kParameters238, kAttributes118}, false},
  {{kStandardDomain, "ReduceProd", 1, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceProd", 11, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceProd", 13, kParameters8, kParameters8, kAttributes117}, false},
  {{kStandardDomain, "ReduceProd", 18, kParameters232, kParameters8, kAttributes118}, false},
  {{kStandardDomain, "ReduceSum", 1, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceSum", 11, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceSum", 13, kParameters232, kParameters8, kAttributes118}, false},
  {{kStandardDomain, "ReduceSumSquare", 1, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceSumSquare", 11, kParameters6, kParameters6, kAttributes117}, false},
  {{kStandardDomain, "ReduceSumSquare", 13, kParameters8, kParameters8, kAttributes117}, false},
  {{kStandardDomain, "ReduceSumSquare", 18, kParameters232, kParameters8, kAttributes118}, false},
  {{kStandardDomain, "RegexFullMatch", 20, kParameters239, kParameters12, kAttributes119}, false},
  {{kStandardDomain, "Relu", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Relu", 6, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Relu", 13, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Relu", 14, kParameters185, kParameters185, {}}, false},
  {{kStandardDomain, "Reshape", 1, kParameters0, kParameters0, kAttributes120}, false},
  {{kStandardDomain, "Reshape", 5, kParameters120, kParameters65, {}}, false},
  {{kStandardDomain, "Reshape", 13, kParameters121, kParameters59, {}}, false},
  {{kStandardDomain, "Reshape", 14, kParameters121, kParameters59, kAttributes121}, false},
  {{kStandardDomain, "Reshape", 19, kParameters240, kParameters241, kAttributes121}, false},
  {{kStandardDomain, "Reshape", 21, kParameters242, kParameters122, kAttributes121}, false},
  {{kStandardDomain, "Reshape", 23, kParameters243, kParameters123, kAttributes121}, false},
  {{kStandardDomain, "Reshape", 24, kParameters244, kParameters124, kAttributes121}, false},
  {{kStandardDomain, "Reshape", 25, kParameters245, kParameters125, kAttributes121}, false},
  {{kStandardDomain, "Resize", 10, kParameters246, kParameters65, kAttributes106}, false},
  {{kStandardDomain, "Resize", 11, kParameters247, kParameters65, kAttributes122}, false},
  {{kStandardDomain, "Resize", 13, kParameters248, kParameters59, kAttributes122}, false},
  {{kStandardDomain, "Resize", 18, kParameters248, kParameters59, kAttributes123}, false},
  {{kStandardDomain, "Resize", 19, kParameters248, kParameters59, kAttributes123}, false},
  {{kStandardDomain, "ReverseSequence", 10, kParameters120, kParameters65, kAttributes124}, false},
  {{kStandardDomain, "ReverseSequence", 28, kParameters121, kParameters59, kAttributes124}, false},
  {{kStandardDomain, "RoiAlign", 10, kParameters249, kParameters0, kAttributes125}, false},
  {{kStandardDomain, "RoiAlign", 16, kParameters249, kParameters0, kAttributes126}, false},
  {{kStandardDomain, "RoiAlign", 22, kParameters250, kParameters3, kAttributes126}, false},
  {{kStandardDomain, "RotaryEmbedding", 23, kParameters251, kParameters252, kAttributes127}, false},
  {{kStandardDomain, "Round", 11, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Round", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "STFT", 17, kParameters253, kParameters3, kAttributes128}, false},
  {{kStandardDomain, "Scan", 8, kParameters254, kParameters148, kAttributes129}, false},
  {{kStandardDomain, "Scan", 9, kParameters148, kParameters148, kAttributes130}, false},
  {{kStandardDomain, "Scan", 11, kParameters148, kParameters148, kAttributes130}, false},
  {{kStandardDomain, "Scan", 16, kParameters255, kParameters255, kAttributes130}, false},
  {{kStandardDomain, "Scan", 19, kParameters256, kParameters256, kAttributes130}, false},
  {{kStandardDomain, "Scan", 21, kParameters257, kParameters257, kAttributes130}, false},
  {{kStandardDomain, "Scan", 23, kParameters258, kParameters258, kAttributes130}, false},
  {{kStandardDomain, "Scan", 24, kParameters259, kParameters259, kAttributes130}, false},
  {{kStandardDomain, "Scan", 25, kParameters260, kParameters260, kAttributes130}, false},
  {{kStandardDomain, "Scatter", 9, kParameters261, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "Scatter", 11, kParameters261, kParameters65, kAttributes33}, true},
  {{kStandardDomain, "ScatterElements", 11, kParameters261, kParameters65, kAttributes33}, false},
  {{kStandardDomain, "ScatterElements", 13, kParameters262, kParameters59, kAttributes33}, false},
  {{kStandardDomain, "ScatterElements", 16, kParameters262, kParameters59, kAttributes131}, false},
  {{kStandardDomain, "ScatterElements", 18, kParameters262, kParameters59, kAttributes131}, false},
  {{kStandardDomain, "ScatterElements", 29, kParameters262, kParameters59, kAttributes131}, false},
  {{kStandardDomain, "ScatterND", 11, kParameters263, kParameters65, {}}, false},
  {{kStandardDomain, "ScatterND", 13, kParameters264, kParameters59, {}}, false},
  {{kStandardDomain, "ScatterND", 16, kParameters264, kParameters59, kAttributes132}, false},
  {{kStandardDomain, "ScatterND", 18, kParameters264, kParameters59, kAttributes132}, false},
  {{kStandardDomain, "ScatterND", 29, kParameters262, kParameters59, kAttributes132}, false},
  {{kStandardDomain, "Selu", 1, kParameters0, kParameters0, kAttributes133}, false},
  {{kStandardDomain, "Selu", 6, kParameters0, kParameters0, kAttributes134}, false},
  {{kStandardDomain, "Selu", 22, kParameters3, kParameters3, kAttributes134}, false},
  {{kStandardDomain, "SequenceAt", 11, kParameters265, kParameters71, {}}, false},
  {{kStandardDomain, "SequenceConstruct", 11, kParameters68, kParameters70, {}}, false},
  {{kStandardDomain, "SequenceEmpty", 11, {}, kParameters70, kAttributes135}, false},
  {{kStandardDomain, "SequenceErase", 11, kParameters266, kParameters267, {}}, false},
  {{kStandardDomain, "SequenceInsert", 11, kParameters268, kParameters267, {}}, false},
  {{kStandardDomain, "SequenceLength", 11, kParameters70, kParameters14, {}}, false},
  {{kStandardDomain, "SequenceMap", 17, kParameters269, kParameters270, kAttributes87}, false},
  {{kStandardDomain, "Shape", 1, kParameters71, kParameters14, {}}, false},
  {{kStandardDomain, "Shape", 13, kParameters72, kParameters14, {}}, false},
  {{kStandardDomain, "Shape", 15, kParameters72, kParameters14, kAttributes136}, false},
  {{kStandardDomain, "Shape", 19, kParameters73, kParameters14, kAttributes136}, false},
  {{kStandardDomain, "Shape", 21, kParameters74, kParameters14, kAttributes136}, false},
  {{kStandardDomain, "Shape", 23, kParameters75, kParameters14, kAttributes136}, false},
  {{kStandardDomain, "Shape", 24, kParameters76, kParameters14, kAttributes136}, false},
  {{kStandardDomain, "Shape", 25, kParameters77, kParameters14, kAttributes136}, false},
  {{kStandardDomain, "Shrink", 9, kParameters1, kParameters1, kAttributes137}, false},
  {{kStandardDomain, "Sigmoid", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Sigmoid", 6, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Sigmoid", 13, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Sign", 9, kParameters1, kParameters1, {}}, false},
  {{kStandardDomain, "Sign", 13, kParameters2, kParameters2, {}}, false},
  {{kStandardDomain, "Sin", 7, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Sin", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Sinh", 9, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Sinh", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Size", 1, kParameters71, kParameters14, {}}, false},
  {{kStandardDomain, "Size", 13, kParameters72, kParameters14, {}}, false},
  {{kStandardDomain, "Size", 19, kParameters73, kParameters14, {}}, false},
  {{kStandardDomain, "Size", 21, kParameters74, kParameters14, {}}, false},
  {{kStandardDomain, "Size", 23, kParameters75, kParameters14, {}}, false},
  {{kStandardDomain, "Size", 24, kParameters76, kParameters14, {}}, false},
  {{kStandardDomain, "Size", 25, kParameters77, kParameters14, {}}, false},
  {{kStandardDomain, "Slice", 1, kParameters65, kParameters65, kAttributes138}, false},
  {{kStandardDomain, "Slice", 10, kParameters271, kParameters65, {}}, false},
  {{kStandardDomain, "Slice", 11, kParameters271, kParameters65, {}}, false},
  {{kStandardDomain, "Slice", 13, kParameters272, kParameters59, {}}, false},
  {{kStandardDomain, "Softmax", 1, kParameters0, kParameters0, kAttributes33}, false},
  {{kStandardDomain, "Softmax", 11, kParameters0, kParameters0, kAttributes33}, false},
  {{kStandardDomain, "Softmax", 13, kParameters3, kParameters3, kAttributes33}, false},
  {{kStandardDomain, "SoftmaxCrossEntropyLoss", 12, kParameters186, kParameters105, kAttributes100}, false},
  {{kStandardDomain, "SoftmaxCrossEntropyLoss", 13, kParameters187, kParameters273, kAttributes100}, false},
  {{kStandardDomain, "Softplus", 1, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Softplus", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Softsign", 1, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Softsign", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "SpaceToDepth", 1, kParameters65, kParameters65, kAttributes46}, false},
  {{kStandardDomain, "SpaceToDepth", 13, kParameters59, kParameters59, kAttributes46}, false},
  {{kStandardDomain, "SpaceToDepth", 28, kParameters59, kParameters59, kAttributes47}, false},
  {{kStandardDomain, "Split", 1, kParameters105, kParameters67, kAttributes139}, false},
  {{kStandardDomain, "Split", 2, kParameters65, kParameters68, kAttributes139}, false},
  {{kStandardDomain, "Split", 11, kParameters65, kParameters68, kAttributes139}, false},
  {{kStandardDomain, "Split", 13, kParameters274, kParameters69, kAttributes33}, false},
  {{kStandardDomain, "Split", 18, kParameters274, kParameters69, kAttributes140}, false},
  {{kStandardDomain, "SplitToSequence", 11, kParameters275, kParameters70, kAttributes4}, false},
  {{kStandardDomain, "SplitToSequence", 24, kParameters276, kParameters70, kAttributes4}, false},
  {{kStandardDomain, "Sqrt", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Sqrt", 6, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Sqrt", 13, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Squeeze", 1, kParameters65, kParameters65, kAttributes29}, false},
  {{kStandardDomain, "Squeeze", 11, kParameters65, kParameters65, kAttributes29}, false},
  {{kStandardDomain, "Squeeze", 13, kParameters274, kParameters59, {}}, false},
  {{kStandardDomain, "Squeeze", 21, kParameters277, kParameters122, {}}, false},
  {{kStandardDomain, "Squeeze", 23, kParameters278, kParameters123, {}}, false},
  {{kStandardDomain, "Squeeze", 24, kParameters279, kParameters124, {}}, false},
  {{kStandardDomain, "Squeeze", 25, kParameters280, kParameters125, {}}, false},
  {{kStandardDomain, "StringConcat", 20, kParameters281, kParameters282, {}}, false},
  {{kStandardDomain, "StringNormalizer", 10, kParameters239, kParameters239, kAttributes141}, false},
  {{kStandardDomain, "StringSplit", 20, kParameters239, kParameters283, kAttributes142}, false},
  {{kStandardDomain, "Sub", 1, kParameters4, kParameters0, kAttributes1}, false},
  {{kStandardDomain, "Sub", 6, kParameters5, kParameters6, kAttributes2}, false},
  {{kStandardDomain, "Sub", 7, kParameters5, kParameters6, {}}, false},
  {{kStandardDomain, "Sub", 13, kParameters7, kParameters8, {}}, false},
  {{kStandardDomain, "Sub", 14, kParameters9, kParameters2, {}}, false},
  {{kStandardDomain, "Sum", 1, kParameters67, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Sum", 6, kParameters67, kParameters0, {}}, false},
  {{kStandardDomain, "Sum", 8, kParameters67, kParameters0, {}}, false},
  {{kStandardDomain, "Sum", 13, kParameters182, kParameters3, {}}, false},
  {{kStandardDomain, "SwiGLU", 28, kParameters132, kParameters3, kAttributes28}, false},
  {{kStandardDomain, "Swish", 24, kParameters3, kParameters3, kAttributes28}, false},
  {{kStandardDomain, "Tan", 7, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Tan", 22, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "Tanh", 1, kParameters0, kParameters0, kAttributes0}, false},
  {{kStandardDomain, "Tanh", 6, kParameters0, kParameters0, {}}, false},
  {{kStandardDomain, "Tanh", 13, kParameters3, kParameters3, {}}, false},
  {{kStandardDomain, "TensorScatter", 24, kParameters284, kParameters124, kAttributes143}, false},
  {{kStandardDomain, "TfIdfVectorizer", 9, kParameters285, kParameters95, kAttributes144}, false},
  {{kStandardDomain, "ThresholdedRelu", 10, kParameters0, kParameters0, kAttributes28}, false},
  {{kStandardDomain, "ThresholdedRelu", 22, kParameters3, kParameters3, kAttributes28}, false},
  {{kStandardDomain, "Tile", 1, kParameters133, kParameters0, {}}, false},
  {{kStandardDomain, "Tile", 6, kParameters120, kParameters65, {}}, false},
  {{kStandardDomain, "Tile", 13, kParameters121, kParameters59, {}}, false},
  {{kStandardDomain, "TopK", 1, kParameters0, kParameters286, kAttributes145}, false},
  {{kStandardDomain, "TopK", 10, kParameters286, kParameters286, kAttributes33}, false},
  {{kStandardDomain, "TopK", 11, kParameters287, kParameters287, kAttributes146}, false},
  {{kStandardDomain, "TopK", 24, kParameters288, kParameters288, kAttributes146}, false},
  {{kStandardDomain, "Transpose", 1, kParameters65, kParameters65, kAttributes147}, false},
  {{kStandardDomain, "Transpose", 13, kParameters59, kParameters59, kAttributes147}, false},
  {{kStandardDomain, "Transpose", 21, kParameters122, kParameters122, kAttributes147}, false},
  {{kStandardDomain, "Transpose", 23, kParameters123, kParameters123, kAttributes147}, false},
  {{kStandardDomain, "Transpose", 24, kParameters124, kParameters124, kAttributes147}, false},
  {{kStandardDomain, "Transpose", 25, kParameters125, kParameters125, kAttributes147}, false},
  {{kStandardDomain, "Trilu", 14, kParameters274, kParameters59, kAttributes148}, false},
  {{kStandardDomain, "Unique", 11, kParameters65, kParameters289, kAttributes149}, false},
  {{kStandardDomain, "Unique", 28, kParameters59, kParameters290, kAttributes149}, false},
  {{kStandardDomain, "Unpack", 29, kParameters291, kParameters104, kAttributes150}, false},
  {{kStandardDomain, "Unsqueeze", 1, kParameters65, kParameters65, kAttributes151}, false},
  {{kStandardDomain, "Unsqueeze", 11, kParameters65, kParameters65, kAttributes151}, false},
  {{kStandardDomain, "Unsqueeze", 13, kParameters121, kParameters59, {}}, false},
  {{kStandardDomain, "Unsqueeze", 21, kParameters242, kParameters122, {}}, false},
  {{kStandardDomain, "Unsqueeze", 23, kParameters243, kParameters123, {}}, false},
  {{kStandardDomain, "Unsqueeze", 24, kParameters244, kParameters124, {}}, false},
  {{kStandardDomain, "Unsqueeze", 25, kParameters245, kParameters125, {}}, false},
  {{kStandardDomain, "Upsample", 1, kParameters292, kParameters292, kAttributes152}, false},
  {{kStandardDomain, "Upsample", 7, kParameters65, kParameters65, kAttributes153}, false},
  {{kStandardDomain, "Upsample", 9, kParameters246, kParameters65, kAttributes106}, false},
  {{kStandardDomain, "Upsample", 10, kParameters246, kParameters65, kAttributes106}, true},
  {{kStandardDomain, "Where", 9, kParameters293, kParameters65, {}}, false},
  {{kStandardDomain, "Where", 16, kParameters294, kParameters59, {}}, false},
  {{kStandardDomain, "Xor", 1, kParameters11, kParameters12, kAttributes2}, false},
  {{kStandardDomain, "Xor", 7, kParameters11, kParameters12, {}}, false},
  {{kMachineLearningDomain, "ArrayFeatureExtractor", 1, kParameters295, kParameters296, {}}, false},
  {{kMachineLearningDomain, "Binarizer", 1, kParameters297, kParameters297, kAttributes154}, false},
  {{kMachineLearningDomain, "CastMap", 1, kParameters70, kParameters298, kAttributes155}, false},
  {{kMachineLearningDomain, "CategoryMapper", 1, kParameters299, kParameters299, kAttributes156}, false},
  {{kMachineLearningDomain, "DictVectorizer", 1, kParameters70, kParameters300, kAttributes157}, false},
  {{kMachineLearningDomain, "FeatureVectorizer", 1, kParameters301, kParameters95, kAttributes158}, false},
  {{kMachineLearningDomain, "Imputer", 1, kParameters297, kParameters297, kAttributes159}, false},
  {{kMachineLearningDomain, "LabelEncoder", 1, kParameters299, kParameters299, kAttributes160}, false},
  {{kMachineLearningDomain, "LabelEncoder", 2, kParameters298, kParameters298, kAttributes161}, false},
  {{kMachineLearningDomain, "LabelEncoder", 4, kParameters302, kParameters302, kAttributes162}, false},
  {{kMachineLearningDomain, "LinearClassifier", 1, kParameters303, kParameters304, kAttributes163}, false},
  {{kMachineLearningDomain, "LinearRegressor", 1, kParameters303, kParameters95, kAttributes164}, false},
  {{kMachineLearningDomain, "Normalizer", 1, kParameters303, kParameters95, kAttributes165}, false},
  {{kMachineLearningDomain, "OneHotEncoder", 1, kParameters305, kParameters95, kAttributes166}, false},
  {{kMachineLearningDomain, "SVMClassifier", 1, kParameters303, kParameters304, kAttributes167}, false},
  {{kMachineLearningDomain, "SVMRegressor", 1, kParameters303, kParameters95, kAttributes168}, false},
  {{kMachineLearningDomain, "Scaler", 1, kParameters303, kParameters95, kAttributes169}, false},
  {{kMachineLearningDomain, "TreeEnsemble", 5, kParameters0, kParameters0, kAttributes170}, false},
  {{kMachineLearningDomain, "TreeEnsembleClassifier", 1, kParameters303, kParameters304, kAttributes171}, false},
  {{kMachineLearningDomain, "TreeEnsembleClassifier", 3, kParameters303, kParameters304, kAttributes172}, false},
  {{kMachineLearningDomain, "TreeEnsembleClassifier", 5, kParameters303, kParameters304, kAttributes172}, true},
  {{kMachineLearningDomain, "TreeEnsembleRegressor", 1, kParameters303, kParameters95, kAttributes173}, false},
  {{kMachineLearningDomain, "TreeEnsembleRegressor", 3, kParameters303, kParameters95, kAttributes174}, false},
  {{kMachineLearningDomain, "TreeEnsembleRegressor", 5, kParameters303, kParameters95, kAttributes174}, true},
  {{kMachineLearningDomain, "ZipMap", 1, kParameters95, kParameters70, kAttributes175}, false},
};
// NOLINTEND
