// Derived from onnx 1.24.0 (Apache-2.0) and onnxruntime 1.32.0 (MIT) by schemas/onnx_forms.py. Do not edit.
// clang-format off
// NOLINTBEGIN
using enum Presence;
constexpr TypeSet kTypes0 = 0x10402;
constexpr TypeSet kTypes1 = 0x40;
constexpr TypeSet kTypes2 = 0x802;
constexpr TypeSet kTypes3 = 0x442;
constexpr TypeSet kTypes4 = 0x402;
constexpr TypeSet kTypes5 = 0x10c02;
constexpr TypeSet kTypes6 = 0x200;
constexpr TypeSet kTypes7 = 0xc02;
constexpr TypeSet kTypes8 = 0x80;
constexpr TypeSet kTypes9 = 0x1000;
constexpr TypeSet kTypes10 = 0x4;
constexpr TypeSet kTypes11 = 0x60007c;
constexpr TypeSet kTypes12 = 0x8;
constexpr TypeSet kTypes13 = 0x2;
constexpr TypeSet kTypes14 = 0xc;
constexpr TypeSet kTypes15 = 0x1040a;
constexpr TypeSet kTypes16 = 0x13efe;
constexpr TypeSet kTypes17 = 0xfffe;
constexpr TypeSet kTypes18 = 0x3cc2;
constexpr TypeSet kTypes19 = 0xfe0004;
constexpr TypeSet kTypes20 = 0xc0;
constexpr TypeSet kTypes21 = 0xb0402;
constexpr TypeSet kTypes22 = 0x400;
constexpr TypeSet kTypes23 = 0x3040e;
constexpr TypeSet kTypes24 = 0x10000;
constexpr TypeSet kTypes25 = 0x10400;
constexpr TypeSet kTypes26 = 0x20000;
constexpr TypeSet kTypes27 = 0x30;
constexpr TypeSet kTypes28 = 0x1040;
constexpr TypeSet kTypes29 = 0x10406;
constexpr TypeSet kTypes30 = 0x39c2;
constexpr TypeSet kTypes31 = 0x3040c;
constexpr TypeSet kTypes32 = 0xe;
constexpr TypeSet kTypes33 = 0x20004;
constexpr TypeSet kTypes34 = 0x1030402;
constexpr TypeSet kTypes35 = 0x60003c;
constexpr TypeSet kTypes36 = 0x10002;
constexpr TypeSet kTypes37 = 0x8e2;
constexpr TypeSet kTypes38 = 0x16;
constexpr TypeSet kTypes39 = 0x10408;
constexpr TypeSet kTypes40 = 0x8000000000000000;
constexpr TypeSet kTypes41 = 0x38c2;
constexpr TypeSet kTypes42 = 0x100;
constexpr TypeSet kTypes43 = 0x13cfe;
constexpr TypeSet kTypes44 = 0x1fffe;
constexpr Parameter kParameters0[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes1, Optional, 2}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes1, Optional, 2}};
constexpr Parameter kParameters1[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters2[] = {{kTypes2, Required, 1}, {kTypes2, Required, 1}, {kTypes2, Required, 1}, {kTypes2, Optional, 1}, {kTypes1, Optional, 2}, {kTypes2, Optional, 1}, {kTypes2, Optional, 1}, {kTypes2, Optional, 1}, {kTypes2, Optional, 1}, {kTypes2, Optional, 1}, {kTypes2, Optional, 1}, {kTypes2, Optional, 1}, {kTypes1, Optional, 2}, {kTypes2, Optional, 1}};
constexpr Parameter kParameters3[] = {{kTypes2, Optional, 1}, {kTypes2, Optional, 1}, {kTypes2, Optional, 1}};
constexpr Parameter kParameters4[] = {{kTypes3, Required, 0}, {kTypes1, Required, 1}, {kTypes1, Optional, 1}, {kTypes1, Required, 1}, {kTypes1, Required, 1}, {kTypes4, Optional, 2}, {kTypes4, Optional, 2}, {kTypes1, Optional, 3}, {kTypes1, Optional, 3}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}};
constexpr Parameter kParameters5[] = {{kTypes1, Required, 1}, {kTypes4, Optional, 2}, {kTypes4, Optional, 2}};
constexpr Parameter kParameters6[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}};
constexpr Parameter kParameters7[] = {{kTypes4, Required, 1}};
constexpr Parameter kParameters8[] = {{kTypes5, Required, 1}, {kTypes5, Required, 1}, {kTypes5, Optional, 1}, {kTypes5, Optional, 0}, {kTypes6, Optional, 2}};
constexpr Parameter kParameters9[] = {{kTypes5, Required, 1}, {kTypes6, Optional, 2}};
constexpr Parameter kParameters10[] = {{kTypes5, Required, 1}, {kTypes5, Required, 1}};
constexpr Parameter kParameters11[] = {{kTypes5, Required, 1}};
constexpr Parameter kParameters12[] = {{kTypes7, Required, 1}, {kTypes7, Required, 1}};
constexpr Parameter kParameters13[] = {{kTypes7, Required, 1}};
constexpr Parameter kParameters14[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}};
constexpr Parameter kParameters15[] = {{kTypes8, Required, 1}, {kTypes8, Required, 1}, {kTypes8, Required, 1}, {kTypes8, Optional, 1}};
constexpr Parameter kParameters16[] = {{kTypes8, Required, 1}, {kTypes8, Required, 1}};
constexpr Parameter kParameters17[] = {{kTypes5, Required, 1}, {kTypes5, Required, 1}, {kTypes5, Optional, 1}, {kTypes5, Optional, 0}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters18[] = {{kTypes5, Required, 1}, {kTypes9, Optional, 0}};
constexpr Parameter kParameters19[] = {{kTypes5, Required, 1}, {kTypes5, Optional, 0}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters20[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 0}};
constexpr Parameter kParameters21[] = {{kTypes0, Required, 1}};
constexpr Parameter kParameters22[] = {{kTypes2, Required, 1}, {kTypes2, Required, 1}};
constexpr Parameter kParameters23[] = {{kTypes2, Required, 1}};
constexpr Parameter kParameters24[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters25[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters26[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes8, Required, 0}};
constexpr Parameter kParameters27[] = {{kTypes7, Required, 1}, {kTypes7, Required, 1}, {kTypes8, Optional, 0}, {kTypes7, Optional, 1}};
constexpr Parameter kParameters28[] = {{kTypes7, Required, 1}, {kTypes7, Required, 1}, {kTypes1, Required, 2}, {kTypes1, Required, 2}};
constexpr Parameter kParameters29[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes6, Optional, 2}, {kTypes4, Optional, 1}, {kTypes4, Optional, 1}, {kTypes6, Required, 2}, {kTypes6, Required, 2}, {kTypes6, Required, 2}, {kTypes6, Required, 2}};
constexpr Parameter kParameters30[] = {{kTypes4, Required, 1}, {kTypes4, Optional, 1}, {kTypes4, Optional, 1}};
constexpr Parameter kParameters31[] = {{kTypes4, Required, 1}, {kTypes4, Optional, 1}, {kTypes4, Optional, 1}, {kTypes1, Optional, 2}, {kTypes4, Optional, 1}, {kTypes4, Optional, 1}, {kTypes4, Optional, 1}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}, {kTypes4, Optional, 1}};
constexpr Parameter kParameters32[] = {{kTypes4, Required, 1}, {kTypes4, Optional, 1}, {kTypes4, Optional, 1}, {kTypes4, Optional, 0}};
constexpr Parameter kParameters33[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes1, Optional, 2}, {kTypes4, Required, 1}, {kTypes4, Optional, 1}, {kTypes1, Required, 2}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}};
constexpr Parameter kParameters34[] = {{kTypes10, Required, 0}, {kTypes8, Required, 1}, {kTypes8, Required, 1}};
constexpr Parameter kParameters35[] = {{kTypes0, Required, 0}};
constexpr Parameter kParameters36[] = {{kTypes11, Required, 1}, {kTypes4, Required, 2}, {kTypes11, Optional, 1}};
constexpr Parameter kParameters37[] = {{kTypes4, Required, 2}};
constexpr Parameter kParameters38[] = {{kTypes12, Required, 0}, {kTypes13, Required, 0}};
constexpr Parameter kParameters39[] = {{kTypes4, Required, 0}};
constexpr Parameter kParameters40[] = {{kTypes13, Required, 1}, {kTypes14, Required, 2}, {kTypes14, Required, 2}, {kTypes13, Optional, 1}, {kTypes1, Optional, 0}, {kTypes13, Optional, 1}, {kTypes13, Optional, 1}, {kTypes13, Optional, 1}, {kTypes13, Required, 1}, {kTypes14, Required, 2}, {kTypes13, Required, 1}, {kTypes14, Required, 2}};
constexpr Parameter kParameters41[] = {{kTypes13, Optional, 1}, {kTypes13, Optional, 1}, {kTypes13, Optional, 1}};
constexpr Parameter kParameters42[] = {{kTypes13, Required, 1}, {kTypes14, Required, 2}, {kTypes13, Required, 1}, {kTypes14, Optional, 2}, {kTypes13, Optional, 1}};
constexpr Parameter kParameters43[] = {{kTypes13, Required, 1}};
constexpr Parameter kParameters44[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 0}, {kTypes15, Optional, 2}, {kTypes15, Optional, 2}, {kTypes0, Optional, 3}, {kTypes0, Optional, 3}, {kTypes1, Required, 4}, {kTypes1, Required, 4}, {kTypes1, Required, 4}, {kTypes1, Required, 4}, {kTypes0, Optional, 3}, {kTypes0, Optional, 3}, {kTypes8, Optional, 0}, {kTypes0, Optional, 3}, {kTypes0, Optional, 3}, {kTypes0, Optional, 3}, {kTypes1, Optional, 4}, {kTypes13, Optional, 5}, {kTypes13, Optional, 5}};
constexpr Parameter kParameters45[] = {{kTypes0, Required, 3}, {kTypes15, Optional, 2}, {kTypes15, Optional, 2}, {kTypes1, Optional, 4}};
constexpr Parameter kParameters46[] = {{kTypes13, Required, 0}};
constexpr Parameter kParameters47[] = {{kTypes1, Required, 0}};
constexpr Parameter kParameters48[] = {{kTypes16, Variadic, 0}};
constexpr Parameter kParameters49[] = {{kTypes1, Required, 1}, {kTypes1, Optional, 1}, {kTypes4, Required, 2}, {kTypes4, Required, 2}, {kTypes4, Optional, 2}, {kTypes4, Required, 2}, {kTypes4, Required, 2}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}};
constexpr Parameter kParameters50[] = {{kTypes4, Required, 2}, {kTypes1, Optional, 1}, {kTypes4, Optional, 2}};
constexpr Parameter kParameters51[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters52[] = {{kTypes17, Required, 1}, {kTypes1, Required, 0}};
constexpr Parameter kParameters53[] = {{kTypes17, Required, 1}};
constexpr Parameter kParameters54[] = {{kTypes5, Required, 1}, {kTypes5, Optional, 1}};
constexpr Parameter kParameters55[] = {{kTypes7, Required, 1}, {kTypes7, Required, 1}, {kTypes7, Optional, 1}, {kTypes7, Optional, 1}};
constexpr Parameter kParameters56[] = {{kTypes18, Required, 1}, {kTypes18, Required, 1}, {kTypes18, Optional, 1}};
constexpr Parameter kParameters57[] = {{kTypes18, Required, 1}};
constexpr Parameter kParameters58[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters59[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes1, Optional, 2}, {kTypes0, Optional, 3}, {kTypes0, Optional, 3}, {kTypes13, Optional, 4}, {kTypes13, Optional, 4}, {kTypes13, Optional, 4}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}};
constexpr Parameter kParameters60[] = {{kTypes0, Required, 1}, {kTypes13, Optional, 4}, {kTypes13, Optional, 4}};
constexpr Parameter kParameters61[] = {{kTypes13, Required, 1}, {kTypes13, Required, 1}, {kTypes13, Required, 1}, {kTypes8, Required, 0}};
constexpr Parameter kParameters62[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}};
constexpr Parameter kParameters63[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes1, Optional, 0}};
constexpr Parameter kParameters64[] = {{kTypes19, Required, 1}, {kTypes20, Required, 0}, {kTypes0, Required, 2}, {kTypes19, Optional, 1}};
constexpr Parameter kParameters65[] = {{kTypes0, Required, 2}};
constexpr Parameter kParameters66[] = {{kTypes17, Required, 1}, {kTypes20, Required, 0}};
constexpr Parameter kParameters67[] = {{kTypes10, Required, 0}, {kTypes20, Required, 0}};
constexpr Parameter kParameters68[] = {{kTypes21, Required, 0}, {kTypes21, Required, 0}, {kTypes0, Optional, 0}, {kTypes13, Optional, 1}, {kTypes13, Optional, 1}, {kTypes13, Optional, 1}};
constexpr Parameter kParameters69[] = {{kTypes21, Required, 0}};
constexpr Parameter kParameters70[] = {{kTypes13, Required, 0}, {kTypes22, Required, 1}, {kTypes22, Required, 1}, {kTypes22, Required, 1}, {kTypes22, Required, 1}};
constexpr Parameter kParameters71[] = {{kTypes22, Required, 1}, {kTypes22, Required, 1}};
constexpr Parameter kParameters72[] = {{kTypes1, Required, 1}, {kTypes1, Required, 1}, {kTypes1, Optional, 1}, {kTypes13, Optional, 0}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}};
constexpr Parameter kParameters73[] = {{kTypes1, Required, 1}};
constexpr Parameter kParameters74[] = {{kTypes17, Required, 1}, {kTypes17, Required, 1}};
constexpr Parameter kParameters75[] = {{kTypes7, Required, 0}};
constexpr Parameter kParameters76[] = {{kTypes4, Required, 1}, {kTypes4, Required, 2}, {kTypes4, Required, 2}};
constexpr Parameter kParameters77[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes23, Optional, 2}, {kTypes23, Optional, 2}, {kTypes1, Required, 3}, {kTypes1, Required, 3}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes8, Optional, 0}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes13, Optional, 4}, {kTypes13, Optional, 4}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes1, Optional, 3}};
constexpr Parameter kParameters78[] = {{kTypes0, Required, 1}, {kTypes23, Optional, 2}, {kTypes23, Optional, 2}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters79[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters80[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 2}, {kTypes0, Optional, 2}};
constexpr Parameter kParameters81[] = {{kTypes0, Required, 1}, {kTypes0, Required, 0}};
constexpr Parameter kParameters82[] = {{kTypes5, Variadic, 1}};
constexpr Parameter kParameters83[] = {{kTypes6, Required, 0}};
constexpr Parameter kParameters84[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 2}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters85[] = {{kTypes0, Required, 1}, {kTypes0, Required, 2}};
constexpr Parameter kParameters86[] = {{kTypes0, Required, 1}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters87[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes1, Required, 0}};
constexpr Parameter kParameters88[] = {{kTypes0, Required, 1}, {kTypes8, Required, 0}, {kTypes0, Required, 1}, {kTypes0, Required, 1}};
constexpr Parameter kParameters89[] = {{kTypes24, Required, 1}, {kTypes24, Required, 1}, {kTypes13, Required, 2}, {kTypes24, Required, 1}, {kTypes24, Required, 1}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes1, Required, 0}};
constexpr Parameter kParameters90[] = {{kTypes24, Required, 1}, {kTypes24, Required, 1}, {kTypes13, Required, 2}, {kTypes24, Optional, 1}, {kTypes13, Optional, 2}};
constexpr Parameter kParameters91[] = {{kTypes25, Required, 1}, {kTypes10, Required, 0}, {kTypes10, Required, 0}, {kTypes13, Required, 2}, {kTypes13, Optional, 2}, {kTypes25, Optional, 1}};
constexpr Parameter kParameters92[] = {{kTypes25, Required, 1}};
constexpr Parameter kParameters93[] = {{kTypes25, Required, 1}, {kTypes26, Required, 0}, {kTypes13, Required, 2}, {kTypes13, Optional, 2}, {kTypes25, Optional, 1}};
constexpr Parameter kParameters94[] = {{kTypes0, Required, 1}, {kTypes10, Required, 0}, {kTypes0, Required, 1}};
constexpr Parameter kParameters95[] = {{kTypes13, Required, 1}, {kTypes10, Required, 0}, {kTypes8, Required, 0}};
constexpr Parameter kParameters96[] = {{kTypes27, Required, 0}, {kTypes27, Required, 0}};
constexpr Parameter kParameters97[] = {{kTypes28, Required, 0}};
constexpr Parameter kParameters98[] = {{kTypes14, Required, 1}, {kTypes14, Required, 2}, {kTypes4, Required, 3}, {kTypes4, Required, 3}, {kTypes14, Optional, 1}, {kTypes14, Optional, 2}, {kTypes4, Optional, 3}};
constexpr Parameter kParameters99[] = {{kTypes4, Required, 3}};
constexpr Parameter kParameters100[] = {{kTypes0, Required, 1}, {kTypes10, Required, 0}, {kTypes0, Required, 1}, {kTypes29, Optional, 0}, {kTypes1, Optional, 0}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters101[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes10, Required, 2}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes10, Required, 2}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters102[] = {{kTypes4, Required, 1}, {kTypes10, Required, 2}, {kTypes4, Required, 1}, {kTypes10, Required, 2}, {kTypes4, Required, 1}, {kTypes10, Required, 2}, {kTypes4, Required, 1}};
constexpr Parameter kParameters103[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Required, 1}, {kTypes10, Required, 2}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes10, Required, 2}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes10, Required, 2}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters104[] = {{kTypes25, Required, 1}, {kTypes10, Required, 0}, {kTypes13, Optional, 0}};
constexpr Parameter kParameters105[] = {{kTypes13, Required, 1}, {kTypes1, Required, 0}};
constexpr Parameter kParameters106[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters107[] = {{kTypes0, Required, 1}, {kTypes13, Required, 2}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters108[] = {{kTypes0, Optional, 1}, {kTypes13, Optional, 2}, {kTypes13, Optional, 2}};
constexpr Parameter kParameters109[] = {{kTypes25, Required, 1}, {kTypes0, Required, 2}, {kTypes10, Required, 3}, {kTypes10, Optional, 3}, {kTypes10, Required, 3}, {kTypes0, Optional, 2}};
constexpr Parameter kParameters110[] = {{kTypes14, Required, 1}, {kTypes14, Optional, 1}, {kTypes14, Required, 1}, {kTypes14, Optional, 1}};
constexpr Parameter kParameters111[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes1, Optional, 2}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}};
constexpr Parameter kParameters112[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 0}};
constexpr Parameter kParameters113[] = {{kTypes30, Required, 0}};
constexpr Parameter kParameters114[] = {{kTypes20, Required, 1}, {kTypes20, Required, 1}, {kTypes20, Required, 1}, {kTypes20, Optional, 1}, {kTypes20, Optional, 1}, {kTypes20, Optional, 1}, {kTypes1, Optional, 0}};
constexpr Parameter kParameters115[] = {{kTypes20, Required, 1}, {kTypes20, Optional, 1}};
constexpr Parameter kParameters116[] = {{kTypes8, Required, 0}, {kTypes13, Required, 1}};
constexpr Parameter kParameters117[] = {{kTypes7, Required, 1}, {kTypes7, Required, 1}, {kTypes7, Optional, 1}};
constexpr Parameter kParameters118[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Optional, 1}, {kTypes4, Optional, 1}};
constexpr Parameter kParameters119[] = {{kTypes14, Required, 1}};
constexpr Parameter kParameters120[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes1, Required, 2}, {kTypes1, Required, 2}, {kTypes4, Optional, 1}};
constexpr Parameter kParameters121[] = {{kTypes4, Required, 1}, {kTypes4, Optional, 1}, {kTypes4, Optional, 1}, {kTypes4, Optional, 1}, {kTypes1, Required, 2}, {kTypes1, Required, 2}, {kTypes4, Optional, 1}};
constexpr Parameter kParameters122[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes1, Required, 2}, {kTypes1, Required, 2}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes8, Optional, 0}, {kTypes0, Required, 3}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes1, Required, 2}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}};
constexpr Parameter kParameters123[] = {{kTypes1, Required, 2}, {kTypes1, Required, 2}, {kTypes0, Required, 3}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes1, Required, 2}, {kTypes0, Optional, 1}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}};
constexpr Parameter kParameters124[] = {{kTypes1, Required, 1}, {kTypes1, Required, 1}, {kTypes1, Required, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}};
constexpr Parameter kParameters125[] = {{kTypes1, Required, 1}, {kTypes1, Required, 1}, {kTypes1, Required, 1}};
constexpr Parameter kParameters126[] = {{kTypes7, Required, 1}, {kTypes8, Required, 0}, {kTypes7, Optional, 1}};
constexpr Parameter kParameters127[] = {{kTypes25, Required, 1}, {kTypes25, Optional, 1}, {kTypes25, Optional, 1}, {kTypes31, Required, 2}, {kTypes31, Optional, 2}, {kTypes1, Required, 3}, {kTypes1, Required, 3}, {kTypes1, Required, 3}, {kTypes25, Optional, 1}, {kTypes25, Optional, 1}, {kTypes1, Optional, 3}, {kTypes25, Optional, 1}, {kTypes25, Optional, 1}, {kTypes25, Optional, 1}, {kTypes13, Optional, 4}, {kTypes13, Optional, 4}, {kTypes1, Optional, 3}};
constexpr Parameter kParameters128[] = {{kTypes25, Required, 1}, {kTypes31, Optional, 2}, {kTypes31, Optional, 2}};
constexpr Parameter kParameters129[] = {{kTypes14, Required, 1}, {kTypes14, Required, 2}, {kTypes4, Required, 3}, {kTypes4, Required, 3}, {kTypes4, Required, 3}, {kTypes1, Optional, 0}, {kTypes14, Optional, 1}, {kTypes14, Optional, 2}, {kTypes4, Optional, 3}};
constexpr Parameter kParameters130[] = {{kTypes4, Required, 3}, {kTypes4, Optional, 3}};
constexpr Parameter kParameters131[] = {{kTypes1, Required, 1}, {kTypes1, Optional, 1}, {kTypes14, Required, 2}, {kTypes14, Required, 2}, {kTypes14, Optional, 2}, {kTypes14, Required, 2}, {kTypes14, Required, 2}, {kTypes1, Optional, 1}, {kTypes13, Required, 3}, {kTypes13, Required, 3}, {kTypes13, Optional, 3}, {kTypes13, Required, 3}, {kTypes13, Required, 3}, {kTypes14, Required, 2}, {kTypes14, Required, 2}, {kTypes14, Optional, 2}, {kTypes14, Required, 2}, {kTypes14, Required, 2}};
constexpr Parameter kParameters132[] = {{kTypes13, Required, 3}, {kTypes1, Required, 1}};
constexpr Parameter kParameters133[] = {{kTypes14, Required, 1}, {kTypes13, Required, 2}, {kTypes14, Required, 1}, {kTypes14, Required, 3}, {kTypes13, Required, 2}, {kTypes14, Required, 3}, {kTypes1, Optional, 0}, {kTypes13, Optional, 2}, {kTypes14, Optional, 0}};
constexpr Parameter kParameters134[] = {{kTypes32, Required, 0}};
constexpr Parameter kParameters135[] = {{kTypes14, Required, 1}, {kTypes13, Required, 0}, {kTypes14, Optional, 1}, {kTypes14, Required, 1}, {kTypes13, Required, 0}, {kTypes14, Optional, 1}, {kTypes13, Required, 0}, {kTypes14, Optional, 1}};
constexpr Parameter kParameters136[] = {{kTypes14, Required, 1}, {kTypes13, Required, 0}, {kTypes14, Optional, 1}, {kTypes13, Required, 0}, {kTypes14, Optional, 1}};
constexpr Parameter kParameters137[] = {{kTypes13, Required, 0}, {kTypes14, Required, 1}, {kTypes32, Variadic, 0}};
constexpr Parameter kParameters138[] = {{kTypes14, Required, 1}, {kTypes13, Required, 0}, {kTypes14, Required, 1}, {kTypes14, Required, 2}, {kTypes13, Required, 0}, {kTypes14, Required, 2}, {kTypes13, Required, 0}, {kTypes14, Required, 3}, {kTypes1, Optional, 0}};
constexpr Parameter kParameters139[] = {{kTypes14, Required, 3}};
constexpr Parameter kParameters140[] = {{kTypes14, Required, 1}, {kTypes13, Required, 0}, {kTypes14, Required, 1}, {kTypes13, Required, 0}, {kTypes14, Required, 1}};
constexpr Parameter kParameters141[] = {{kTypes14, Required, 1}, {kTypes13, Required, 0}, {kTypes14, Optional, 1}, {kTypes13, Required, 0}, {kTypes14, Required, 1}};
constexpr Parameter kParameters142[] = {{kTypes6, Required, 0}, {kTypes14, Required, 1}, {kTypes13, Required, 2}, {kTypes14, Required, 1}, {kTypes14, Required, 1}, {kTypes13, Required, 2}, {kTypes14, Required, 1}, {kTypes13, Required, 2}, {kTypes14, Required, 1}};
constexpr Parameter kParameters143[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes33, Required, 2}, {kTypes34, Optional, 3}, {kTypes0, Optional, 1}, {kTypes33, Required, 2}, {kTypes34, Optional, 3}, {kTypes0, Optional, 1}, {kTypes33, Optional, 2}, {kTypes34, Optional, 3}, {kTypes0, Optional, 1}, {kTypes33, Optional, 2}, {kTypes33, Optional, 2}, {kTypes33, Optional, 2}, {kTypes0, Optional, 1}, {kTypes13, Optional, 4}, {kTypes13, Optional, 4}, {kTypes13, Optional, 4}, {kTypes13, Optional, 4}, {kTypes34, Optional, 3}, {kTypes34, Optional, 3}};
constexpr Parameter kParameters144[] = {{kTypes12, Required, 1}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes12, Required, 1}, {kTypes12, Required, 1}, {kTypes12, Required, 1}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Optional, 2}, {kTypes13, Optional, 2}, {kTypes13, Required, 2}, {kTypes1, Optional, 0}, {kTypes12, Optional, 1}, {kTypes13, Optional, 2}};
constexpr Parameter kParameters145[] = {{kTypes12, Required, 1}};
constexpr Parameter kParameters146[] = {{kTypes12, Required, 1}, {kTypes13, Required, 2}, {kTypes13, Required, 2}};
constexpr Parameter kParameters147[] = {{kTypes12, Required, 1}, {kTypes13, Required, 2}, {kTypes4, Required, 3}, {kTypes4, Optional, 3}, {kTypes13, Required, 2}};
constexpr Parameter kParameters148[] = {{kTypes12, Required, 1}, {kTypes13, Required, 2}, {kTypes12, Required, 1}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes22, Required, 0}, {kTypes12, Required, 1}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes1, Required, 0}, {kTypes13, Required, 2}};
constexpr Parameter kParameters149[] = {{kTypes12, Required, 1}, {kTypes13, Required, 2}, {kTypes12, Required, 1}, {kTypes13, Required, 2}, {kTypes13, Required, 2}, {kTypes13, Optional, 2}, {kTypes12, Optional, 1}, {kTypes13, Optional, 2}};
constexpr Parameter kParameters150[] = {{kTypes4, Required, 1}, {kTypes4, Required, 1}, {kTypes35, Optional, 2}};
constexpr Parameter kParameters151[] = {{kTypes35, Required, 2}};
constexpr Parameter kParameters152[] = {{kTypes4, Required, 0}, {kTypes13, Required, 0}};
constexpr Parameter kParameters153[] = {{kTypes12, Required, 0}};
constexpr Parameter kParameters154[] = {{kTypes25, Required, 0}, {kTypes13, Required, 1}, {kTypes8, Required, 0}, {kTypes36, Required, 2}, {kTypes36, Required, 2}, {kTypes1, Optional, 0}};
constexpr Parameter kParameters155[] = {{kTypes25, Required, 0}, {kTypes13, Optional, 1}};
constexpr Parameter kParameters156[] = {{kTypes37, Required, 1}, {kTypes37, Required, 1}, {kTypes37, Optional, 1}};
constexpr Parameter kParameters157[] = {{kTypes37, Required, 1}};
constexpr Parameter kParameters158[] = {{kTypes14, Required, 0}};
constexpr Parameter kParameters159[] = {{kTypes4, Required, 1}, {kTypes8, Required, 2}, {kTypes8, Required, 2}};
constexpr Parameter kParameters160[] = {{kTypes4, Required, 1}, {kTypes1, Required, 2}};
constexpr Parameter kParameters161[] = {{kTypes4, Required, 1}, {kTypes1, Required, 2}, {kTypes1, Required, 2}, {kTypes1, Required, 2}};
constexpr Parameter kParameters162[] = {{kTypes4, Required, 1}, {kTypes1, Required, 0}};
constexpr Parameter kParameters163[] = {{kTypes25, Required, 1}, {kTypes25, Required, 1}};
constexpr Parameter kParameters164[] = {{kTypes1, Required, 1}, {kTypes1, Required, 1}, {kTypes1, Optional, 1}, {kTypes13, Optional, 2}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}};
constexpr Parameter kParameters165[] = {{kTypes1, Required, 1}, {kTypes13, Optional, 2}};
constexpr Parameter kParameters166[] = {{kTypes4, Required, 1}, {kTypes4, Required, 2}, {kTypes4, Required, 2}, {kTypes4, Required, 1}, {kTypes4, Optional, 1}};
constexpr Parameter kParameters167[] = {{kTypes4, Required, 1}, {kTypes4, Optional, 1}};
constexpr Parameter kParameters168[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters169[] = {{kTypes0, Required, 1}, {kTypes13, Optional, 2}, {kTypes13, Optional, 2}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters170[] = {{kTypes38, Variadic, 1}};
constexpr Parameter kParameters171[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes1, Required, 2}, {kTypes1, Required, 2}, {kTypes1, Required, 2}, {kTypes1, Required, 2}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters172[] = {{kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes8, Optional, 0}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}, {kTypes8, Optional, 0}, {kTypes1, Optional, 2}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters173[] = {{kTypes1, Required, 2}, {kTypes0, Required, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters174[] = {{kTypes25, Required, 1}, {kTypes25, Optional, 1}, {kTypes25, Optional, 1}, {kTypes39, Required, 2}, {kTypes39, Required, 2}, {kTypes1, Required, 3}, {kTypes1, Required, 3}, {kTypes1, Required, 3}, {kTypes1, Optional, 3}, {kTypes1, Required, 3}, {kTypes1, Required, 3}, {kTypes25, Optional, 1}, {kTypes25, Optional, 1}, {kTypes1, Optional, 3}, {kTypes25, Optional, 1}, {kTypes25, Optional, 1}, {kTypes25, Optional, 1}, {kTypes25, Optional, 1}, {kTypes25, Optional, 1}, {kTypes13, Optional, 4}, {kTypes13, Optional, 4}, {kTypes1, Optional, 3}};
constexpr Parameter kParameters175[] = {{kTypes25, Required, 1}, {kTypes39, Optional, 2}, {kTypes39, Optional, 2}};
constexpr Parameter kParameters176[] = {{kTypes40, Required, 0}, {kTypes41, Required, 1}};
constexpr Parameter kParameters177[] = {{kTypes41, Required, 1}};
constexpr Parameter kParameters178[] = {{kTypes8, Required, 1}, {kTypes8, Required, 1}, {kTypes1, Required, 2}, {kTypes8, Required, 1}, {kTypes8, Required, 1}, {kTypes8, Required, 1}, {kTypes8, Required, 1}};
constexpr Parameter kParameters179[] = {{kTypes1, Required, 2}, {kTypes8, Required, 1}, {kTypes8, Required, 1}};
constexpr Parameter kParameters180[] = {{kTypes42, Required, 1}};
constexpr Parameter kParameters181[] = {{kTypes43, Required, 1}, {kTypes8, Required, 0}, {kTypes8, Optional, 0}, {kTypes6, Optional, 0}};
constexpr Parameter kParameters182[] = {{kTypes43, Required, 1}};
constexpr Parameter kParameters183[] = {{kTypes16, Required, 1}, {kTypes8, Optional, 0}};
constexpr Parameter kParameters184[] = {{kTypes16, Required, 1}};
constexpr Parameter kParameters185[] = {{kTypes44, Required, 1}};
constexpr Parameter kParameters186[] = {{kTypes17, Required, 1}, {kTypes8, Required, 0}, {kTypes8, Required, 0}};
constexpr Parameter kParameters187[] = {{kTypes0, Required, 1}, {kTypes0, Required, 1}, {kTypes1, Required, 2}, {kTypes0, Optional, 1}, {kTypes0, Required, 1}, {kTypes1, Optional, 2}, {kTypes0, Optional, 1}, {kTypes0, Optional, 1}};
constexpr Parameter kParameters188[] = {{kTypes20, Required, 1}, {kTypes20, Required, 1}, {kTypes20, Required, 1}, {kTypes1, Required, 2}, {kTypes20, Optional, 1}, {kTypes20, Optional, 1}, {kTypes20, Optional, 1}, {kTypes1, Optional, 0}, {kTypes1, Optional, 2}, {kTypes1, Optional, 2}};
constexpr Parameter kParameters189[] = {{kTypes20, Required, 1}, {kTypes20, Optional, 1}, {kTypes1, Optional, 2}, {kTypes20, Optional, 1}};
constexpr Parameter kParameters190[] = {{kTypes3, Required, 0}, {kTypes1, Required, 1}, {kTypes1, Optional, 1}, {kTypes1, Required, 1}, {kTypes1, Required, 1}, {kTypes4, Optional, 2}, {kTypes4, Optional, 2}, {kTypes1, Optional, 3}, {kTypes1, Optional, 3}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes1, Optional, 1}, {kTypes4, Optional, 2}};
constexpr Parameter kParameters191[] = {{kTypes1, Required, 1}, {kTypes4, Optional, 2}, {kTypes4, Optional, 2}, {kTypes13, Optional, 0}, {kTypes4, Optional, 2}};
constexpr Parameter kParameters192[] = {{kTypes1, Required, 0}, {kTypes13, Required, 1}, {kTypes13, Required, 1}, {kTypes13, Required, 1}};
constexpr AttributeSignature kAttributes0[] = {{"do_rotary", 2, false}, {"mask_filter_value", 1, false}, {"num_heads", 2, true}, {"past_present_share_buffer", 2, false}, {"qkv_hidden_sizes", 7, false}, {"rotary_embedding_dim", 2, false}, {"scale", 1, false}, {"unidirectional", 2, false}};
constexpr AttributeSignature kAttributes1[] = {{"activation_alpha", 6, false}, {"activation_beta", 6, false}, {"activations", 8, false}, {"clip", 1, false}, {"direction", 3, false}, {"hidden_size", 2, false}, {"input_forget", 2, false}};
constexpr AttributeSignature kAttributes2[] = {{"decoder", 5, true}, {"decoder_start_token_id", 2, false}, {"early_stopping", 2, false}, {"encoder", 5, false}, {"eos_token_id", 2, true}, {"init_decoder", 5, false}, {"model_type", 2, false}, {"no_repeat_ngram_size", 2, false}, {"pad_token_id", 2, true}, {"vocab_size", 2, false}};
constexpr AttributeSignature kAttributes3[] = {{"seed", 2, false}};
constexpr AttributeSignature kAttributes4[] = {{"axis", 2, false}, {"is_inner_broadcast", 2, true}};
constexpr AttributeSignature kAttributes5[] = {{"max_ngram_size", 2, false}, {"min_ngram_size", 2, false}};
constexpr AttributeSignature kAttributes6[] = {{"epsilon", 1, false}, {"num_branches", 2, false}};
constexpr AttributeSignature kAttributes7[] = {{"metric", 3, false}};
constexpr AttributeSignature kAttributes8[] = {{"activation", 3, false}, {"channels_last", 2, false}, {"dilation", 2, false}, {"input_channel_offset", 2, false}, {"input_channels", 2, false}, {"ndim", 2, false}, {"state_channels_last", 2, false}, {"state_length", 2, false}, {"state_update_capacity", 2, false}, {"state_window", 2, false}};
constexpr AttributeSignature kAttributes9[] = {{"auto_pad", 3, false}, {"dilations", 7, false}, {"group", 2, false}, {"kernel_shape", 7, false}, {"output_padding", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes10[] = {{"extrapolation_value", 1, false}, {"mode", 3, false}};
constexpr AttributeSignature kAttributes11[] = {{"mask_filter_value", 1, false}, {"num_heads", 2, true}};
constexpr AttributeSignature kAttributes12[] = {{"mask_filter_value", 1, false}, {"num_heads", 2, true}, {"output_qk", 2, false}, {"past_present_share_buffer", 2, false}, {"scale", 1, false}};
constexpr AttributeSignature kAttributes13[] = {{"do_rotary", 2, false}, {"mask_filter_value", 1, false}, {"num_heads", 2, true}, {"past_present_share_buffer", 2, false}, {"scale", 1, false}};
constexpr AttributeSignature kAttributes14[] = {{"bfp_type", 2, true}, {"block_dim", 2, false}, {"dtype", 2, false}};
constexpr AttributeSignature kAttributes15[] = {{"axis", 2, false}};
constexpr AttributeSignature kAttributes16[] = {{"order_input", 2, true}, {"order_output", 2, true}, {"to", 2, true}};
constexpr AttributeSignature kAttributes17[] = {{"attention_mode", 3, false}, {"auxiliary_kv_shared", 2, false}, {"do_rotary", 2, false}, {"is_causal", 2, false}, {"kv_num_heads", 2, true}, {"local_window_size", 2, false}, {"num_heads", 2, true}, {"output_bf16", 2, false}, {"qk_norm_epsilon", 1, false}, {"rotary_interleaved", 2, false}, {"rotary_offset", 2, false}, {"scale", 1, false}, {"selected_kv_source", 3, false}, {"smooth_softmax", 2, false}};
constexpr AttributeSignature kAttributes18[] = {{"embed_mode", 2, false}, {"ep_cache_context", 3, false}, {"ep_sdk_version", 3, false}, {"hardware_architecture", 3, false}, {"main_context", 2, false}, {"max_size", 2, false}, {"notes", 3, false}, {"onnx_model_filename", 3, false}, {"partition_name", 3, false}, {"source", 3, false}};
constexpr AttributeSignature kAttributes19[] = {{"epsilon", 1, false}, {"mask_index_type", 2, false}};
constexpr AttributeSignature kAttributes20[] = {{"epsilon", 1, false}};
constexpr AttributeSignature kAttributes21[] = {{"activation", 3, false}, {"activation_params", 6, false}, {"auto_pad", 3, false}, {"dilations", 7, false}, {"group", 2, false}, {"kernel_shape", 7, false}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes22[] = {{"activation", 3, false}, {"activation_alpha", 1, false}, {"activation_beta", 1, false}, {"activation_gamma", 1, false}, {"alpha", 1, false}, {"beta", 1, false}, {"transA", 2, false}, {"transB", 2, false}};
constexpr AttributeSignature kAttributes23[] = {{"alpha", 1, false}, {"transA", 2, false}, {"transB", 2, false}, {"transBatchA", 2, false}, {"transBatchB", 2, false}};
constexpr AttributeSignature kAttributes24[] = {{"activation", 3, true}, {"activation_alpha", 1, false}, {"activation_axis", 2, false}, {"activation_beta", 1, false}, {"activation_gamma", 1, false}, {"alpha", 1, false}, {"transA", 2, false}, {"transB", 2, false}, {"transBatchA", 2, false}, {"transBatchB", 2, false}};
constexpr AttributeSignature kAttributes25[] = {{"beta_activation", 3, false}, {"chunk_size", 2, false}, {"gate_activation", 3, false}, {"gate_lower_bound", 1, false}, {"qk_l2_norm", 2, false}, {"scale", 1, false}, {"state_update_capacity", 2, false}, {"update_rule", 3, false}};
constexpr AttributeSignature kAttributes26[] = {{"activation", 3, false}, {"epsilon", 1, false}};
constexpr AttributeSignature kAttributes27[] = {{"num_heads", 2, true}};
constexpr AttributeSignature kAttributes28[] = {{"bits", 2, false}, {"block_size", 2, false}, {"gather_axis", 2, false}, {"quantize_axis", 2, false}};
constexpr AttributeSignature kAttributes29[] = {{"K", 2, true}, {"output_dtype", 2, false}, {"packed_type", 2, true}};
constexpr AttributeSignature kAttributes30[] = {{"activation", 3, false}, {"alpha", 1, false}, {"beta", 1, false}, {"dtype", 2, false}, {"transA", 2, false}, {"transB", 2, false}};
constexpr AttributeSignature kAttributes31[] = {{"decoder", 5, true}, {"decoder_start_token_id", 2, false}, {"encoder", 5, false}, {"eos_token_id", 2, true}, {"init_decoder", 5, false}, {"model_type", 2, false}, {"no_repeat_ngram_size", 2, false}, {"pad_token_id", 2, true}, {"vocab_size", 2, false}};
constexpr AttributeSignature kAttributes32[] = {{"align_corners", 2, false}, {"mode", 3, false}, {"padding_mode", 3, false}};
constexpr AttributeSignature kAttributes33[] = {{"activation", 2, true}, {"channels_last", 2, false}, {"epsilon", 1, false}, {"groups", 2, true}};
constexpr AttributeSignature kAttributes34[] = {{"causal", 2, false}, {"do_rotary", 2, false}, {"k_norm_epsilon", 1, false}, {"k_quant_type", 3, false}, {"kv_cache_bit_width", 2, false}, {"kv_num_heads", 2, true}, {"local_window_size", 2, false}, {"num_heads", 2, true}, {"q_norm_epsilon", 1, false}, {"qk_norm_epsilon", 1, false}, {"qk_output", 2, false}, {"rotary_interleaved", 2, false}, {"scale", 1, false}, {"sliding_window_cache", 2, false}, {"smooth_softmax", 2, false}, {"softcap", 1, false}, {"v_quant_type", 3, false}};
constexpr AttributeSignature kAttributes35[] = {{"epsilon", 1, false}, {"gate_div", 1, false}, {"gate_mul", 1, false}, {"num_branches", 2, true}, {"reduction_scale", 1, false}, {"silu_alpha", 1, false}};
constexpr AttributeSignature kAttributes36[] = {{"num_branches", 2, false}};
constexpr AttributeSignature kAttributes37[] = {{"num_branches", 2, false}, {"reduction_scale", 1, false}};
constexpr AttributeSignature kAttributes38[] = {{"normalized", 2, false}, {"onesided", 2, false}, {"signal_ndim", 2, true}};
constexpr AttributeSignature kAttributes39[] = {{"isinf_only", 2, false}, {"isnan_only", 2, false}};
constexpr AttributeSignature kAttributes40[] = {{"chunk_size", 2, false}, {"kv_num_heads", 2, true}, {"q_num_heads", 2, true}, {"scale", 1, false}, {"state_window", 2, false}, {"update_rule", 3, false}};
constexpr AttributeSignature kAttributes41[] = {{"num_heads", 2, true}, {"window", 2, true}};
constexpr AttributeSignature kAttributes42[] = {{"interleaved", 2, false}, {"is_packed_batching", 2, false}, {"mrope_layout", 2, false}, {"mrope_section", 7, true}, {"num_heads", 2, false}, {"rotary_embedding_dim", 2, false}, {"scale", 1, false}};
constexpr AttributeSignature kAttributes43[] = {{"d_state", 2, false}, {"epsilon", 1, false}, {"head_dim", 2, false}, {"heads", 2, true}, {"n_groups", 2, true}, {"time_step_min", 1, false}};
constexpr AttributeSignature kAttributes44[] = {{"block_size", 2, false}};
constexpr AttributeSignature kAttributes45[] = {{"K", 2, true}, {"N", 2, true}, {"block_size", 2, true}, {"quant_type", 2, true}, {"training_mode", 2, false}, {"transB", 2, false}};
constexpr AttributeSignature kAttributes46[] = {{"blk_quant_type", 2, false}};
constexpr AttributeSignature kAttributes47[] = {{"K", 2, true}, {"N", 2, true}, {"accuracy_level", 2, false}, {"bits", 2, false}, {"block_size", 2, true}, {"weight_prepacked", 2, false}};
constexpr AttributeSignature kAttributes48[] = {{"K", 2, true}, {"N", 2, true}, {"accuracy_level", 2, false}, {"activation", 3, true}, {"bits", 2, false}, {"block_size", 2, true}, {"epsilon", 1, false}};
constexpr AttributeSignature kAttributes49[] = {{"K", 2, true}, {"N", 2, true}, {"accuracy_level", 2, false}, {"bits", 2, false}, {"block_size", 2, false}, {"lora_bits", 2, false}, {"lora_block_size", 2, false}};
constexpr AttributeSignature kAttributes50[] = {{"K", 2, true}, {"Nkv", 2, true}, {"Nq", 2, true}, {"accuracy_level", 2, false}, {"bits", 2, false}, {"block_size", 2, true}, {"epsilon", 1, false}};
constexpr AttributeSignature kAttributes51[] = {{"K", 2, true}, {"N", 2, true}, {"activation_type", 3, false}, {"packed_type", 2, true}};
constexpr AttributeSignature kAttributes52[] = {{"auto_pad", 3, false}, {"kernel_shape", 7, false}, {"pads", 7, false}, {"storage_order", 2, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes53[] = {{"activation_alpha", 1, false}, {"activation_beta", 1, false}, {"activation_type", 3, false}, {"k", 2, false}, {"normalize_routing_weights", 2, false}, {"swiglu_fusion", 2, false}, {"swiglu_limit", 1, false}, {"swiglu_limit_after_activation", 2, false}, {"use_sparse_mixer", 2, false}};
constexpr AttributeSignature kAttributes54[] = {{"group_topk", 2, false}, {"n_group", 2, false}, {"router_sentinel", 1, false}, {"top_k", 2, true}, {"topk_group", 2, false}};
constexpr AttributeSignature kAttributes55[] = {{"activation_type", 3, false}, {"down_type", 2, true}, {"gate_type", 2, true}, {"k", 2, false}, {"normalize_routing_weights", 2, false}, {"routed_scaling_factor", 1, false}, {"routing_epsilon", 1, false}, {"up_type", 2, false}};
constexpr AttributeSignature kAttributes56[] = {{"mask_filter_value", 1, false}, {"num_heads", 2, true}, {"scale", 1, false}, {"unidirectional", 2, false}};
constexpr AttributeSignature kAttributes57[] = {{"positive", 2, false}, {"seed", 2, false}};
constexpr AttributeSignature kAttributes58[] = {{"max_ngram_size", 2, true}, {"n_head_per_ngram", 2, true}, {"pad_id", 2, true}, {"reset_on_eos", 2, false}};
constexpr AttributeSignature kAttributes59[] = {{"ngram_size", 2, true}};
constexpr AttributeSignature kAttributes60[] = {{"auto_pad", 3, false}, {"dilations", 7, false}, {"group", 2, false}, {"kernel_shape", 7, false}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes61[] = {{"auto_pad", 3, false}, {"ceil_mode", 2, false}, {"dilations", 7, false}, {"kernel_shape", 7, true}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes62[] = {{"num_heads", 2, true}, {"qkv_hidden_sizes", 7, false}, {"scale", 1, false}};
constexpr AttributeSignature kAttributes63[] = {{"mask_filter_value", 1, false}, {"num_heads", 2, true}, {"scale", 1, false}};
constexpr AttributeSignature kAttributes64[] = {{"compress_ratio", 2, true}, {"epsilon", 1, false}, {"head_weight_scale", 1, false}, {"index_topk", 2, false}, {"indexshare_state_policy", 3, false}, {"max_output_entries", 2, false}, {"policy_mode", 3, true}, {"scale", 1, false}, {"state_capacity", 2, true}, {"state_update_capacity", 2, false}, {"token_budget", 2, false}};
constexpr AttributeSignature kAttributes65[] = {{"max_output_entries", 2, true}, {"policy_mode", 3, true}};
constexpr AttributeSignature kAttributes66[] = {{"mode", 3, false}};
constexpr AttributeSignature kAttributes67[] = {{"do_rotary", 2, false}, {"is_causal", 2, false}, {"k_cache_dtype", 3, false}, {"k_quant_type", 3, false}, {"kv_cache_layout", 3, false}, {"kv_num_heads", 2, true}, {"local_window_size", 2, false}, {"num_heads", 2, true}, {"qk_norm_epsilon", 1, false}, {"rotary_interleaved", 2, false}, {"rotary_offset", 2, false}, {"scale", 1, false}, {"softcap", 1, false}, {"v_cache_dtype", 3, false}, {"v_head_size", 2, false}, {"v_quant_type", 3, false}};
constexpr AttributeSignature kAttributes68[] = {{"do_rotary", 2, false}, {"mask_filter_value", 1, false}, {"num_heads", 2, true}, {"past_present_share_buffer", 2, false}, {"scale", 1, false}, {"unidirectional", 2, false}};
constexpr AttributeSignature kAttributes69[] = {{"alpha", 1, false}, {"transA", 2, false}, {"transB", 2, false}};
constexpr AttributeSignature kAttributes70[] = {{"auto_pad", 3, false}, {"ceil_mode", 2, false}, {"channels_last", 2, false}, {"count_include_pad", 2, false}, {"kernel_shape", 7, true}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes71[] = {{"axis", 2, true}};
constexpr AttributeSignature kAttributes72[] = {{"auto_pad", 3, false}, {"channels_last", 2, false}, {"dilations", 7, false}, {"group", 2, false}, {"kernel_shape", 7, false}, {"pads", 7, false}, {"strides", 7, false}};
constexpr AttributeSignature kAttributes73[] = {{"channels_last", 2, false}};
constexpr AttributeSignature kAttributes74[] = {{"alpha", 1, false}};
constexpr AttributeSignature kAttributes75[] = {{"axes", 7, true}, {"keepdims", 2, true}};
constexpr AttributeSignature kAttributes76[] = {{"axis", 2, false}, {"opset", 2, true}};
constexpr AttributeSignature kAttributes77[] = {{"accuracy_level", 2, false}, {"activation_alpha", 1, false}, {"activation_beta", 1, false}, {"activation_type", 3, false}, {"block_size", 2, false}, {"expert_weight_bits", 2, false}, {"fc1_expert_weight_bits", 2, false}, {"fc2_expert_weight_bits", 2, false}, {"fc3_expert_weight_bits", 2, false}, {"k", 2, false}, {"normalize_routing_weights", 2, false}, {"quant_type", 3, false}, {"swiglu_fusion", 2, false}, {"swiglu_limit", 1, false}, {"swiglu_limit_after_activation", 2, false}, {"use_sparse_mixer", 2, false}, {"weights_prepacked", 2, false}};
constexpr AttributeSignature kAttributes78[] = {{"num_heads", 2, true}, {"order_input", 2, true}, {"order_output", 2, true}, {"order_weight", 2, true}, {"qkv_hidden_sizes", 7, false}, {"unidirectional", 2, false}};
constexpr AttributeSignature kAttributes79[] = {{"order_X", 2, false}, {"order_Y", 2, false}};
constexpr AttributeSignature kAttributes80[] = {{"axis", 2, false}, {"epsilon", 1, false}, {"order_X", 2, false}, {"order_Y", 2, false}};
constexpr AttributeSignature kAttributes81[] = {{"num_heads", 2, true}, {"order_global_weight", 2, true}, {"order_input", 2, true}, {"order_output", 2, true}, {"order_weight", 2, true}, {"window", 2, true}};
constexpr AttributeSignature kAttributes82[] = {{"order_A", 2, true}, {"order_B", 2, true}, {"order_Y", 2, true}};
constexpr AttributeSignature kAttributes83[] = {{"bfp_type", 2, true}, {"block_dim", 2, false}};
constexpr AttributeSignature kAttributes84[] = {{"order_input", 2, true}, {"order_output", 2, true}};
constexpr AttributeSignature kAttributes85[] = {{"epsilon", 1, false}, {"flatten_batch", 2, false}, {"input_start", 2, false}, {"input_width", 2, false}, {"output_fp16", 2, false}, {"rotary_embedding_dim", 2, true}, {"use_fp32_arithmetic", 2, false}};
constexpr AttributeSignature kAttributes86[] = {{"is_bidirectional", 2, false}, {"max_distance", 2, true}};
constexpr AttributeSignature kAttributes87[] = {{"normalized", 2, false}, {"onesided", 2, false}, {"signal_ndim", 2, false}};
constexpr AttributeSignature kAttributes88[] = {{"interleaved", 2, false}, {"is_packed_batching", 2, false}, {"num_heads", 2, false}, {"rotary_embedding_dim", 2, false}, {"scale", 1, false}};
constexpr AttributeSignature kAttributes89[] = {{"activation", 3, false}, {"activation_alpha", 1, false}, {"activation_beta", 1, false}, {"limit", 1, false}, {"router_size", 2, true}};
constexpr AttributeSignature kAttributes90[] = {{"custom", 2, false}, {"decoder", 5, true}, {"decoder_start_token_id", 2, false}, {"encoder", 5, false}, {"eos_token_id", 2, true}, {"filter_value", 1, false}, {"init_decoder", 5, false}, {"min_tokens_to_keep", 2, false}, {"model_type", 2, false}, {"no_repeat_ngram_size", 2, false}, {"pad_token_id", 2, true}, {"presence_penalty", 1, false}, {"temperature", 1, false}, {"top_p", 1, false}, {"vocab_size", 2, false}};
constexpr AttributeSignature kAttributes91[] = {{"DLC", 3, true}, {"notes", 3, false}, {"snpe_version", 3, false}, {"target_device", 3, false}};
constexpr AttributeSignature kAttributes92[] = {{"do_rotary", 2, false}, {"kv_num_heads", 2, true}, {"num_heads", 2, true}, {"rotary_interleaved", 2, false}, {"scale", 1, false}, {"sparse_block_size", 2, true}};
constexpr AttributeSignature kAttributes93[] = {{"compress_ratio", 2, true}, {"epsilon", 1, false}, {"head_weight_scale", 1, false}, {"index_topk", 2, false}, {"policy_mode", 3, true}, {"scale", 1, false}, {"token_budget", 2, false}};
constexpr AttributeSignature kAttributes94[] = {{"attention_mode", 3, false}, {"auxiliary_cache_layout", 3, false}, {"auxiliary_kv_shared", 2, false}, {"do_rotary", 2, false}, {"is_causal", 2, false}, {"k_quant_type", 3, false}, {"kv_num_heads", 2, true}, {"local_window_size", 2, false}, {"num_heads", 2, true}, {"qk_norm_epsilon", 1, false}, {"rotary_interleaved", 2, false}, {"rotary_offset", 2, false}, {"scale", 1, false}, {"selected_kv_source", 3, false}, {"softcap", 1, false}, {"v_quant_type", 3, false}};
constexpr AttributeSignature kAttributes95[] = {{"head_rows", 2, false}};
constexpr AttributeSignature kAttributes96[] = {{"activation_alpha", 1, false}, {"activation_beta", 1, false}, {"limit", 1, false}, {"round_activation", 2, false}};
constexpr AttributeSignature kAttributes97[] = {{"mark", 2, true}, {"mincharnum", 2, true}, {"pad_value", 3, true}, {"separators", 8, false}, {"tokenexp", 3, false}};
constexpr AttributeSignature kAttributes98[] = {{"upper", 2, false}};
constexpr AttributeSignature kAttributes99[] = {{"dim", 2, false}, {"size", 2, true}, {"step", 2, false}};
constexpr AttributeSignature kAttributes100[] = {{"activation", 3, false}, {"delta_offset", 2, false}, {"dilation", 2, false}, {"group_size", 2, false}, {"state_update_capacity", 2, false}};
constexpr AttributeSignature kAttributes101[] = {{"max_ngram_size", 2, true}, {"n_head_per_ngram", 2, true}, {"pad_id", 2, true}, {"reset_on_eos", 2, false}, {"state_update_capacity", 2, false}};
constexpr AttributeSignature kAttributes102[] = {{"beginning_timestamp_token_id", 2, false}, {"decoder", 5, true}, {"decoder_output_cross_qk", 2, false}, {"decoder_start_token_id", 2, false}, {"early_stopping", 2, false}, {"encoder", 5, false}, {"eos_token_id", 2, true}, {"init_decoder", 5, false}, {"model_type", 2, false}, {"no_repeat_ngram_size", 2, false}, {"no_speech_token_id", 2, false}, {"no_timestamps_token_id", 2, false}, {"pad_token_id", 2, true}, {"start_of_lm_token_id", 2, false}, {"transcribe_token_id", 2, false}, {"translate_token_id", 2, false}, {"vocab_size", 2, false}};
constexpr AttributeSignature kAttributes103[] = {{"char_embedding_size", 2, false}, {"conv_window_size", 2, false}, {"embedding_size", 2, false}};
constexpr Signature kVendorSignatures[] = {
{{}, "Attention", 1, kParameters0, kParameters1, kAttributes0},
{{}, "AttnLSTM", 1, kParameters2, kParameters3, kAttributes1},
{{}, "BeamSearch", 1, kParameters4, kParameters5, kAttributes2},
{{}, "BiasAdd", 1, kParameters6, kParameters7, {}},
{{}, "BiasDropout", 1, kParameters8, kParameters9, kAttributes3},
{{}, "BiasGelu", 1, kParameters10, kParameters11, {}},
{{}, "BiasSoftmax", 1, kParameters12, kParameters13, kAttributes4},
{{}, "BiasSplitGelu", 1, kParameters14, kParameters7, {}},
{{}, "BifurcationDetector", 1, kParameters15, kParameters16, kAttributes5},
{{}, "BitmaskBiasDropout", 1, kParameters17, kParameters18, kAttributes3},
{{}, "BitmaskDropout", 1, kParameters19, kParameters18, kAttributes3},
{{}, "BranchwiseRMSNorm", 1, kParameters20, kParameters21, kAttributes6},
{{}, "CDist", 1, kParameters22, kParameters23, kAttributes7},
{{}, "CausalConvWithState", 1, kParameters24, kParameters25, kAttributes8},
{{}, "ComplexMul", 1, kParameters12, kParameters13, {}},
{{}, "ComplexMulConj", 1, kParameters12, kParameters13, {}},
{{}, "ConvStateReplay", 1, kParameters26, kParameters7, {}},
{{}, "ConvTransposeWithDynamicPads", 1, kParameters27, kParameters13, kAttributes9},
{{}, "CropAndResize", 1, kParameters28, kParameters13, kAttributes10},
{{}, "DecoderAttention", 1, kParameters29, kParameters30, kAttributes11},
{{}, "DecoderMaskedMultiHeadAttention", 1, kParameters31, kParameters32, kAttributes12},
{{}, "DecoderMaskedSelfAttention", 1, kParameters33, kParameters14, kAttributes13},
{{}, "DequantizeBFP", 1, kParameters34, kParameters35, kAttributes14},
{{}, "DequantizeLinear", 1, kParameters36, kParameters37, kAttributes15},
{{}, "DequantizeWithOrder", 1, kParameters38, kParameters39, kAttributes16},
{{}, "DynamicQuantizeLSTM", 1, kParameters40, kParameters41, kAttributes1},
{{}, "DynamicQuantizeMatMul", 1, kParameters42, kParameters43, {}},
{{}, "DynamicSparseAttention", 1, kParameters44, kParameters45, kAttributes17},
{{}, "DynamicTimeWarping", 1, kParameters46, kParameters47, {}},
{{}, "EPContext", 1, kParameters48, kParameters48, kAttributes18},
{{}, "EmbedLayerNormalization", 1, kParameters49, kParameters50, kAttributes19},
{{}, "EngramGate", 1, kParameters51, kParameters1, kAttributes20},
{{}, "ExpandDims", 1, kParameters52, kParameters53, {}},
{{}, "FastGelu", 1, kParameters54, kParameters11, {}},
{{}, "FusedConv", 1, kParameters55, kParameters13, kAttributes21},
{{}, "FusedGemm", 1, kParameters56, kParameters57, kAttributes22},
{{}, "FusedMatMul", 1, kParameters10, kParameters11, kAttributes23},
{{}, "FusedMatMulActivation", 1, kParameters10, kParameters11, kAttributes24},
{{}, "GatedAdd", 1, kParameters58, kParameters21, {}},
{{}, "GatedDeltaNet", 1, kParameters59, kParameters60, kAttributes25},
{{}, "GatedDeltaNetStateReplay", 1, kParameters61, kParameters43, {}},
{{}, "GatedRMSNorm", 1, kParameters62, kParameters21, kAttributes26},
{{}, "GatedRelativePositionBias", 1, kParameters63, kParameters7, kAttributes27},
{{}, "GatherBlockQuantized", 1, kParameters64, kParameters65, kAttributes28},
{{}, "GatherND", 1, kParameters66, kParameters53, {}},
{{}, "GatherPacked", 1, kParameters67, kParameters35, kAttributes29},
{{}, "Gelu", 1, kParameters11, kParameters11, {}},
{{}, "GemmFastGelu", 1, kParameters25, kParameters21, {}},
{{}, "GemmFloat8", 1, kParameters68, kParameters69, kAttributes30},
{{}, "GemmaRotaryEmbedding", 1, kParameters70, kParameters71, {}},
{{}, "GreedySearch", 1, kParameters72, kParameters73, kAttributes31},
{{}, "GridSample", 1, kParameters74, kParameters75, kAttributes32},
{{}, "GroupNorm", 1, kParameters76, kParameters7, kAttributes33},
{{}, "GroupQueryAttention", 1, kParameters77, kParameters78, kAttributes34},
{{}, "HyperConnectionLowRankMix", 1, kParameters79, kParameters25, kAttributes35},
{{}, "HyperConnectionPostMix", 1, kParameters80, kParameters21, kAttributes36},
{{}, "HyperConnectionPreMix", 1, kParameters81, kParameters21, kAttributes37},
{{}, "Inverse", 1, kParameters13, kParameters13, {}},
{{}, "Irfft", 1, kParameters13, kParameters13, kAttributes38},
{{}, "IsAllFinite", 1, kParameters82, kParameters83, kAttributes39},
{{}, "LinearAttention", 1, kParameters84, kParameters85, kAttributes40},
{{}, "LinearAttentionGate", 1, kParameters86, kParameters1, {}},
{{}, "LongformerAttention", 1, kParameters87, kParameters7, kAttributes41},
{{}, "MRotaryEmbedding", 1, kParameters88, kParameters21, kAttributes42},
{{}, "Mamba2Verify", 1, kParameters89, kParameters90, kAttributes43},
{{}, "MatMulBlockQuantizedFp4Weight", 1, kParameters91, kParameters92, kAttributes44},
{{}, "MatMulBlockQuantizedFp8Weight", 1, kParameters93, kParameters92, kAttributes44},
{{}, "MatMulBnb4", 1, kParameters94, kParameters21, kAttributes45},
{{}, "MatMulFpQ4", 1, kParameters95, kParameters43, kAttributes46},
{{}, "MatMulInteger16", 1, kParameters96, kParameters97, {}},
{{}, "MatMulIntegerToFloat", 1, kParameters98, kParameters99, {}},
{{}, "MatMulNBits", 1, kParameters100, kParameters21, kAttributes47},
{{}, "MatMulNBitsMlp", 1, kParameters101, kParameters1, kAttributes48},
{{}, "MatMulNBitsQLoRA", 1, kParameters102, kParameters7, kAttributes49},
{{}, "MatMulNBitsQkv", 1, kParameters103, kParameters58, kAttributes50},
{{}, "MatMulPacked", 1, kParameters104, kParameters92, kAttributes51},
{{}, "MaxpoolWithMask", 1, kParameters105, kParameters43, kAttributes52},
{{}, "MoE", 1, kParameters106, kParameters21, kAttributes53},
{{}, "MoEGroupRouter", 1, kParameters107, kParameters108, kAttributes54},
{{}, "MoEPacked", 1, kParameters109, kParameters92, kAttributes55},
{{}, "MulInteger", 1, kParameters110, kParameters47, {}},
{{}, "MultiHeadAttention", 1, kParameters111, kParameters112, kAttributes56},
{{}, "MurmurHash3", 1, kParameters113, kParameters97, kAttributes57},
{{}, "NGramHashMapping", 1, kParameters114, kParameters115, kAttributes58},
{{}, "NGramRepeatBlock", 1, kParameters116, kParameters43, kAttributes59},
{{}, "NhwcConv", 1, kParameters117, kParameters13, kAttributes60},
{{}, "NhwcFusedConv", 1, kParameters118, kParameters7, kAttributes21},
{{}, "NhwcMaxPool", 1, kParameters119, kParameters119, kAttributes61},
{{}, "PackedAttention", 1, kParameters120, kParameters7, kAttributes62},
{{}, "PackedMultiHeadAttention", 1, kParameters121, kParameters7, kAttributes63},
{{}, "PackedSparseAttentionIndexer", 1, kParameters122, kParameters123, kAttributes64},
{{}, "PackedSparseAttentionIndexerMerge", 1, kParameters124, kParameters125, kAttributes65},
{{}, "Pad", 1, kParameters126, kParameters13, kAttributes66},
{{}, "PagedAttention", 1, kParameters127, kParameters128, kAttributes67},
{{}, "QAttention", 1, kParameters129, kParameters130, kAttributes68},
{{}, "QEmbedLayerNormalization", 1, kParameters131, kParameters132, kAttributes20},
{{}, "QGemm", 1, kParameters133, kParameters134, kAttributes69},
{{}, "QLinearAdd", 1, kParameters135, kParameters119, {}},
{{}, "QLinearAveragePool", 1, kParameters136, kParameters119, kAttributes70},
{{}, "QLinearConcat", 1, kParameters137, kParameters119, kAttributes71},
{{}, "QLinearConv", 1, kParameters138, kParameters139, kAttributes72},
{{}, "QLinearGlobalAveragePool", 1, kParameters140, kParameters119, kAttributes73},
{{}, "QLinearLeakyRelu", 1, kParameters136, kParameters119, kAttributes74},
{{}, "QLinearMul", 1, kParameters135, kParameters119, {}},
{{}, "QLinearReduceMean", 1, kParameters136, kParameters119, kAttributes75},
{{}, "QLinearSigmoid", 1, kParameters136, kParameters119, {}},
{{}, "QLinearSoftmax", 1, kParameters141, kParameters119, kAttributes76},
{{}, "QLinearWhere", 1, kParameters142, kParameters119, {}},
{{}, "QMoE", 1, kParameters143, kParameters21, kAttributes77},
{{}, "QOrderedAttention", 1, kParameters144, kParameters145, kAttributes78},
{{}, "QOrderedGelu", 1, kParameters146, kParameters145, kAttributes79},
{{}, "QOrderedLayerNormalization", 1, kParameters147, kParameters145, kAttributes80},
{{}, "QOrderedLongformerAttention", 1, kParameters148, kParameters145, kAttributes81},
{{}, "QOrderedMatMul", 1, kParameters149, kParameters145, kAttributes82},
{{}, "QuantizeBFP", 1, kParameters35, kParameters34, kAttributes83},
{{}, "QuantizeLinear", 1, kParameters150, kParameters151, kAttributes15},
{{}, "QuantizeWithOrder", 1, kParameters152, kParameters153, kAttributes84},
{{}, "QuickGelu", 1, kParameters11, kParameters11, kAttributes74},
{{}, "RMSNormRotary", 1, kParameters154, kParameters155, kAttributes85},
{{}, "Range", 1, kParameters156, kParameters157, {}},
{{}, "ReduceSumInteger", 1, kParameters158, kParameters97, kAttributes75},
{{}, "RelativePositionBias", 1, kParameters159, kParameters7, kAttributes86},
{{}, "RemovePadding", 1, kParameters160, kParameters161, {}},
{{}, "RestorePadding", 1, kParameters162, kParameters7, {}},
{{}, "Rfft", 1, kParameters13, kParameters13, kAttributes87},
{{}, "RotaryEmbedding", 1, kParameters88, kParameters21, kAttributes88},
{{}, "RouterGateUpProj", 1, kParameters163, kParameters163, kAttributes89},
{{}, "SampleOp", 1, kParameters57, kParameters57, {}},
{{}, "Sampling", 1, kParameters164, kParameters165, kAttributes90},
{{}, "ScaledSiLU", 1, kParameters20, kParameters21, kAttributes74},
{{}, "SkipGroupNorm", 1, kParameters166, kParameters167, kAttributes33},
{{}, "SkipLayerNormalization", 1, kParameters168, kParameters169, kAttributes20},
{{}, "SkipSimplifiedLayerNormalization", 1, kParameters58, kParameters169, kAttributes20},
{{}, "Snpe", 1, kParameters170, kParameters170, kAttributes91},
{{}, "SparseAttention", 1, kParameters171, kParameters62, kAttributes92},
{{}, "SparseAttentionIndexer", 1, kParameters172, kParameters173, kAttributes93},
{{}, "SparsePagedAttention", 1, kParameters174, kParameters175, kAttributes94},
{{}, "SparseToDenseMatMul", 1, kParameters176, kParameters177, kAttributes69},
{{}, "SpeculativePrefixCommit", 1, kParameters178, kParameters179, kAttributes95},
{{}, "SwiGLU", 1, kParameters1, kParameters21, kAttributes96},
{{}, "Tokenizer", 1, kParameters180, kParameters180, kAttributes97},
{{}, "TorchEmbedding", 1, kParameters181, kParameters182, {}},
{{}, "TransposeMatMul", 1, kParameters10, kParameters11, kAttributes69},
{{}, "Trilu", 1, kParameters183, kParameters184, kAttributes98},
{{}, "UnfoldTensor", 1, kParameters185, kParameters185, kAttributes99},
{{}, "Unique", 1, kParameters53, kParameters186, {}},
{{}, "VarlenCausalConvWithState", 1, kParameters187, kParameters25, kAttributes100},
{{}, "VarlenNGramHashMapping", 1, kParameters188, kParameters189, kAttributes101},
{{}, "WhisperBeamSearch", 1, kParameters190, kParameters191, kAttributes102},
{{}, "WordConvEmbedding", 1, kParameters192, kParameters43, kAttributes103},
};
constexpr const char* kOnnxForms[] = {
  "Abs;1;X;Y;",
  "Acos;7;input;output;",
  "Acosh;9;input;output;",
  "Add;1;A B;C;broadcast=0",
  "Add;7;A B;C;",
  "AffineGrid;20;theta size;grid;align_corners=0",
  "And;1;A B;C;broadcast=0",
  "And;7;A B;C;",
  "ArgMax;1;data;reduced;axis=0 keepdims=1",
  "ArgMax;12;data;reduced;axis=0 keepdims=1 select_last_index=0",
  "ArgMin;1;data;reduced;axis=0 keepdims=1",
  "ArgMin;12;data;reduced;axis=0 keepdims=1 select_last_index=0",
  "Asin;7;input;output;",
  "Asinh;9;input;output;",
  "Atan;7;input;output;",
  "Atanh;9;input;output;",
  "Attention;23;Q K V attn_mask past_key past_value;Y present_key present_value qk_matmul_output;is_causal=0 qk_matmul_output_mode=0 softcap=0.0",
  "Attention;24;Q K V attn_mask past_key past_value nonpad_kv_seqlen;Y present_key present_value qk_matmul_output;is_causal=0 qk_matmul_output_mode=0 softcap=0.0",
  "Attention;25;Q K V attn_mask past_key past_value nonpad_kv_seqlen;Y present_key present_value qk_matmul_output;is_causal=0 left_window_size=-1 qk_matmul_output_mode=0 right_window_size=-1 softcap=0.0",
  "AveragePool;1;X;Y;auto_pad=NOTSET",
  "AveragePool;7;X;Y;auto_pad=NOTSET count_include_pad=0",
  "AveragePool;10;X;Y;auto_pad=NOTSET ceil_mode=0 count_include_pad=0",
  "BatchNormalization;1;X scale B mean var;Y mean var saved_mean saved_var;epsilon=1e-05 is_test=0 momentum=0.9 spatial=1",
  "BatchNormalization;7;X scale B mean var;Y mean var saved_mean saved_var;epsilon=1e-05 momentum=0.9 spatial=1",
  "BatchNormalization;9;X scale B mean var;Y mean var saved_mean saved_var;epsilon=1e-05 momentum=0.9",
  "BatchNormalization;14;X scale B input_mean input_var;Y running_mean running_var;epsilon=1e-05 momentum=0.9 training_mode=0",
  "Bernoulli;15;input;output;",
  "BitCast;26;input;output;",
  "BitShift;11;X Y;Z;",
  "BitwiseAnd;18;A B;C;",
  "BitwiseNot;18;X;Y;",
  "BitwiseOr;18;A B;C;",
  "BitwiseXor;18;A B;C;",
  "BlackmanWindow;17;size;output;output_datatype=1 periodic=1",
  "Cast;1;input;output;",
  "Cast;19;input;output;saturate=1",
  "Cast;24;input;output;round_mode=up saturate=1",
  "CastLike;15;input target_type;output;",
  "CastLike;19;input target_type;output;saturate=1",
  "CastLike;24;input target_type;output;round_mode=up saturate=1",
  "CausalConvWithState;27;input weight bias past_state;output present_state;activation=none",
  "CausalConvWithState;29;input weight bias past_state;output present_state;activation=none dilation=1",
  "Ceil;1;X;Y;",
  "Celu;12;X;Y;alpha=1.0",
  "CenterCropPad;18;input_data shape;output_data;",
  "Clip;1;input;output;",
  "Clip;6;input;output;max=3.4028235e+38 min=-3.4028235e+38",
  "Clip;11;input min max;output;",
  "Col2Im;18;input image_shape block_shape;output;",
  "Compress;9;input condition;output;",
  "Concat;1;inputs;concat_result;",
  "ConcatFromSequence;11;input_sequence;concat_result;new_axis=0",
  "Constant;1;;output;",
  "ConstantOfShape;9;input;output;",
  "Conv;1;X W B;Y;auto_pad=NOTSET group=1",
  "ConvInteger;10;x w x_zero_point w_zero_point;y;auto_pad=NOTSET group=1",
  "ConvTranspose;1;X W B;Y;auto_pad=NOTSET group=1",
  "Cos;7;input;output;",
  "Cosh;9;input;output;",
  "CumProd;26;x axis;y;exclusive=0 reverse=0",
  "CumSum;11;x axis;y;exclusive=0 reverse=0",
  "DFT;17;input dft_length;output;axis=1 inverse=0 onesided=0",
  "DFT;20;input dft_length axis;output;inverse=0 onesided=0",
  "DeformConv;19;X W offset B mask;Y;group=1 offset_group=1",
  "DepthToSpace;1;input;output;",
  "DepthToSpace;11;input;output;mode=DCR",
  "DequantizeLinear;10;x x_scale x_zero_point;y;",
  "DequantizeLinear;13;x x_scale x_zero_point;y;axis=1",
  "DequantizeLinear;21;x x_scale x_zero_point;y;axis=1 block_size=0",
  "DequantizeLinear;23;x x_scale x_zero_point;y;axis=1 block_size=0 output_dtype=0",
  "DequantizePacked;29;x;y;output_dtype=1",
  "Det;11;X;Y;",
  "Div;1;A B;C;broadcast=0",
  "Div;7;A B;C;",
  "Dropout;1;data;output mask;is_test=0 ratio=0.5",
  "Dropout;7;data;output mask;ratio=0.5",
  "Dropout;12;data ratio training_mode;output mask;",
  "DynamicQuantizeLinear;11;x;y y_scale y_zero_point;",
  "Einsum;12;Inputs;Output;",
  "Elu;1;X;Y;alpha=1.0",
  "Equal;1;A B;C;broadcast=0",
  "Equal;7;A B;C;",
  "Erf;9;input;output;",
  "Exp;1;input;output;",
  "Expand;8;input shape;output;",
  "Expm1;29;input;output;",
  "EyeLike;9;input;output;k=0",
  "Flatten;1;input;output;axis=1",
  "Floor;1;X;Y;",
  "GRU;1;X W R B sequence_lens initial_h;Y Y_h;direction=foward output_sequence=0",
  "GRU;3;X W R B sequence_lens initial_h;Y Y_h;direction=forward linear_before_reset=0 output_sequence=0",
  "GRU;7;X W R B sequence_lens initial_h;Y Y_h;direction=forward linear_before_reset=0",
  "GRU;14;X W R B sequence_lens initial_h;Y Y_h;direction=forward layout=0 linear_before_reset=0",
  "Gather;1;data indices;output;axis=0",
  "GatherElements;11;data indices;output;axis=0",
  "GatherND;11;data indices;output;",
  "GatherND;12;data indices;output;batch_dims=0",
  "GeGLU;29;A B;Y;approximate=none",
  "Gelu;20;X;Y;approximate=none",
  "Gemm;1;A B C;Y;alpha=1.0 beta=1.0 broadcast=0 transA=0 transB=0",
  "Gemm;7;A B C;Y;alpha=1.0 beta=1.0 transA=0 transB=0",
  "GlobalAveragePool;1;X;Y;",
  "GlobalLpPool;1;X;Y;p=2.0",
  "GlobalLpPool;2;X;Y;p=2",
  "GlobalMaxPool;1;X;Y;",
  "Greater;1;A B;C;broadcast=0",
  "Greater;7;A B;C;",
  "GreaterOrEqual;12;A B;C;",
  "GridSample;16;X grid;Y;align_corners=0 mode=bilinear padding_mode=zeros",
  "GridSample;20;X grid;Y;align_corners=0 mode=linear padding_mode=zeros",
  "GroupNormalization;18;X scale bias;Y;epsilon=1e-05",
  "GroupNormalization;21;X scale bias;Y;epsilon=1e-05 stash_type=1",
  "GroupedMatMul;29;input weights group_indices bias;output;transB=0",
  "HammingWindow;17;size;output;output_datatype=1 periodic=1",
  "HammingWindow;29;size;output;alpha=0.54 beta=0.46 output_datatype=1 periodic=1",
  "HannWindow;17;size;output;output_datatype=1 periodic=1",
  "HardSigmoid;1;X;Y;alpha=0.2 beta=0.5",
  "HardSwish;14;X;Y;",
  "Hardmax;1;input;output;axis=1",
  "Hardmax;13;input;output;axis=-1",
  "Identity;1;input;output;",
  "If;1;cond;outputs;",
  "ImageDecoder;20;encoded_stream;image;pixel_format=RGB",
  "InstanceNormalization;1;input scale B;output;epsilon=1e-05",
  "IsInf;10;X;Y;detect_negative=1 detect_positive=1",
  "IsNaN;9;X;Y;",
  "LRN;1;X;Y;alpha=1e-04 beta=0.75 bias=1.0",
  "LSTM;1;X W R B sequence_lens initial_h initial_c P;Y Y_h Y_c;direction=forward input_forget=0 output_sequence=0",
  "LSTM;7;X W R B sequence_lens initial_h initial_c P;Y Y_h Y_c;direction=forward input_forget=0",
  "LSTM;14;X W R B sequence_lens initial_h initial_c P;Y Y_h Y_c;direction=forward input_forget=0 layout=0",
  "LayerNormalization;17;X Scale B;Y Mean InvStdDev;axis=-1 epsilon=1e-05 stash_type=1",
  "LeakyRelu;1;X;Y;alpha=0.01",
  "Less;1;A B;C;broadcast=0",
  "Less;7;A B;C;",
  "LessOrEqual;12;A B;C;",
  "LinearAttention;27;query key value past_state decay beta;output present_state;chunk_size=64 scale=0.0 update_rule=gated_delta",
  "LinearAttention;29;query key value past_state decay beta;output present_state states;chunk_size=64 scale=0.0 update_rule=gated_delta v_num_heads=0",
  "Log;1;input;output;",
  "Log1p;29;input;output;",
  "LogCumSumExp;29;X;Y;axis=0",
  "LogSoftmax;1;input;output;axis=1",
  "LogSoftmax;13;input;output;axis=-1",
  "Loop;1;M cond v_initial;v_final_and_scan_outputs;",
  "LpNormalization;1;input;output;axis=-1 p=2",
  "LpPool;1;X;Y;auto_pad=NOTSET p=2.0",
  "LpPool;2;X;Y;auto_pad=NOTSET p=2",
  "LpPool;18;X;Y;auto_pad=NOTSET ceil_mode=0 p=2",
  "MatMul;1;A B;Y;",
  "MatMulInteger;10;A B a_zero_point b_zero_point;Y;",
  "Max;1;data_0;max;",
  "MaxPool;1;X;Y;auto_pad=NOTSET",
  "MaxPool;8;X;Y Indices;auto_pad=NOTSET storage_order=0",
  "MaxPool;10;X;Y Indices;auto_pad=NOTSET ceil_mode=0 storage_order=0",
  "MaxRoiPool;1;X rois;Y;spatial_scale=1.0",
  "MaxUnpool;9;X I output_shape;output;",
  "Mean;1;data_0;mean;",
  "MeanVarianceNormalization;9;X;Y;axes=0,2,3",
  "MeanVarianceNormalization;29;X;Y;axes=0,2,3 epsilon=1e-09",
  "MelWeightMatrix;17;num_mel_bins dft_length sample_rate lower_edge_hertz upper_edge_hertz;output;output_datatype=1",
  "Min;1;data_0;min;",
  "Mish;18;X;Y;",
  "Mod;10;A B;C;fmod=0",
  "Mul;1;A B;C;broadcast=0",
  "Mul;7;A B;C;",
  "Multinomial;7;input;output;dtype=6 sample_size=1",
  "Neg;1;X;Y;",
  "NegativeLogLikelihoodLoss;12;input target weight;loss;reduction=mean",
  "NonMaxSuppression;10;boxes scores max_output_boxes_per_class iou_threshold score_threshold;selected_indices;center_point_box=0",
  "NonZero;9;X;Y;",
  "Not;1;X;Y;",
  "OneHot;9;indices depth values;output;axis=-1",
  "Optional;15;input;output;",
  "OptionalGetElement;15;input;output;",
  "OptionalHasElement;15;input;output;",
  "Or;1;A B;C;broadcast=0",
  "Or;7;A B;C;",
  "PRelu;1;X slope;Y;",
  "Pack;29;X;Y;axis=-1 output_type=2",
  "Pad;1;data;output;mode=constant value=0.0",
  "Pad;11;data pads constant_value;output;mode=constant",
  "Pad;18;data pads constant_value axes;output;mode=constant",
  "Pow;1;X Y;Z;broadcast=0",
  "Pow;7;X Y;Z;",
  "QLinearConv;10;x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B;y;auto_pad=NOTSET group=1",
  "QLinearMatMul;10;a a_scale a_zero_point b b_scale b_zero_point y_scale y_zero_point;y;",
  "QuantizeLinear;10;x y_scale y_zero_point;y;",
  "QuantizeLinear;13;x y_scale y_zero_point;y;axis=1",
  "QuantizeLinear;19;x y_scale y_zero_point;y;axis=1 saturate=1",
  "QuantizeLinear;21;x y_scale y_zero_point;y;axis=1 block_size=0 output_dtype=0 saturate=1",
  "QuantizeLinear;23;x y_scale y_zero_point;y;axis=1 block_size=0 output_dtype=0 precision=0 saturate=1",
  "RMSNormalization;23;X scale;Y;axis=-1 epsilon=1e-05 stash_type=1",
  "RNN;1;X W R B sequence_lens initial_h;Y Y_h;activations=Tanh,Tanh direction=forward output_sequence=0",
  "RNN;7;X W R B sequence_lens initial_h;Y Y_h;activations=Tanh,Tanh direction=forward",
  "RNN;14;X W R B sequence_lens initial_h;Y Y_h;activations=Tanh,Tanh direction=forward layout=0",
  "RandomNormal;1;;output;dtype=1 mean=0.0 scale=1.0",
  "RandomNormalLike;1;input;output;mean=0.0 scale=1.0",
  "RandomUniform;1;;output;dtype=1 high=1.0 low=0.0",
  "RandomUniformLike;1;input;output;high=1.0 low=0.0",
  "Range;11;start limit delta;output;",
  "Range;27;start limit delta;output;stash_type=1",
  "Reciprocal;1;X;Y;",
  "ReduceL1;1;data;reduced;keepdims=1",
  "ReduceL1;18;data axes;reduced;keepdims=1 noop_with_empty_axes=0",
  "ReduceL2;1;data;reduced;keepdims=1",
  "ReduceL2;18;data axes;reduced;keepdims=1 noop_with_empty_axes=0",
  "ReduceLogSum;1;data;reduced;keepdims=1",
  "ReduceLogSum;18;data axes;reduced;keepdims=1 noop_with_empty_axes=0",
  "ReduceLogSumExp;1;data;reduced;keepdims=1",
  "ReduceLogSumExp;18;data axes;reduced;keepdims=1 noop_with_empty_axes=0",
  "ReduceMax;1;data;reduced;keepdims=1",
  "ReduceMax;18;data axes;reduced;keepdims=1 noop_with_empty_axes=0",
  "ReduceMean;1;data;reduced;keepdims=1",
  "ReduceMean;18;data axes;reduced;keepdims=1 noop_with_empty_axes=0",
  "ReduceMin;1;data;reduced;keepdims=1",
  "ReduceMin;18;data axes;reduced;keepdims=1 noop_with_empty_axes=0",
  "ReduceProd;1;data;reduced;keepdims=1",
  "ReduceProd;18;data axes;reduced;keepdims=1 noop_with_empty_axes=0",
  "ReduceSum;1;data;reduced;keepdims=1",
  "ReduceSum;13;data axes;reduced;keepdims=1 noop_with_empty_axes=0",
  "ReduceSumSquare;1;data;reduced;keepdims=1",
  "ReduceSumSquare;18;data axes;reduced;keepdims=1 noop_with_empty_axes=0",
  "RegexFullMatch;20;X;Y;",
  "Relu;1;X;Y;",
  "Reshape;1;data;reshaped;",
  "Reshape;5;data shape;reshaped;",
  "Reshape;14;data shape;reshaped;allowzero=0",
  "Resize;10;X scales;Y;mode=nearest",
  "Resize;11;X roi scales sizes;Y;coordinate_transformation_mode=half_pixel cubic_coeff_a=-0.75 exclude_outside=0 extrapolation_value=0.0 mode=nearest nearest_mode=round_prefer_floor",
  "Resize;18;X roi scales sizes;Y;antialias=0 coordinate_transformation_mode=half_pixel cubic_coeff_a=-0.75 exclude_outside=0 extrapolation_value=0.0 keep_aspect_ratio_policy=stretch mode=nearest nearest_mode=round_prefer_floor",
  "ReverseSequence;10;input sequence_lens;Y;batch_axis=1 time_axis=0",
  "RoiAlign;10;X rois batch_indices;Y;mode=avg output_height=1 output_width=1 sampling_ratio=0 spatial_scale=1.0",
  "RoiAlign;16;X rois batch_indices;Y;coordinate_transformation_mode=half_pixel mode=avg output_height=1 output_width=1 sampling_ratio=0 spatial_scale=1.0",
  "RotaryEmbedding;23;X cos_cache sin_cache position_ids;Y;interleaved=0 rotary_embedding_dim=0",
  "Round;11;X;Y;",
  "STFT;17;signal frame_step window frame_length;output;onesided=1",
  "Scan;8;sequence_lens initial_state_and_scan_inputs;final_state_and_scan_outputs;",
  "Scan;9;initial_state_and_scan_inputs;final_state_and_scan_outputs;",
  "Scatter;9;data indices updates;output;axis=0",
  "ScatterElements;11;data indices updates;output;axis=0",
  "ScatterElements;16;data indices updates;output;axis=0 reduction=none",
  "ScatterND;11;data indices updates;output;",
  "ScatterND;16;data indices updates;output;reduction=none",
  "Selu;1;X;Y;alpha=1.6732 gamma=1.0507",
  "Selu;6;X;Y;alpha=1.6732632 gamma=1.050701",
  "SequenceAt;11;input_sequence position;tensor;",
  "SequenceConstruct;11;inputs;output_sequence;",
  "SequenceEmpty;11;;output;",
  "SequenceErase;11;input_sequence position;output_sequence;",
  "SequenceInsert;11;input_sequence tensor position;output_sequence;",
  "SequenceLength;11;input_sequence;length;",
  "SequenceMap;17;input_sequence additional_inputs;out_sequence;",
  "Shape;1;data;shape;",
  "Shape;15;data;shape;start=0",
  "Shrink;9;input;output;bias=0.0 lambd=0.5",
  "Sigmoid;1;X;Y;",
  "Sign;9;input;output;",
  "Sin;7;input;output;",
  "Sinh;9;input;output;",
  "Size;1;data;size;",
  "Slice;1;data;output;",
  "Slice;10;data starts ends axes steps;output;",
  "Softmax;1;input;output;axis=1",
  "Softmax;13;input;output;axis=-1",
  "SoftmaxCrossEntropyLoss;12;scores labels weights;output log_prob;reduction=mean",
  "Softplus;1;X;Y;",
  "Softsign;1;input;output;",
  "SpaceToDepth;1;input;output;",
  "SpaceToDepth;28;input;output;mode=DCR",
  "Split;1;input split;outputs...;",
  "Split;2;input;outputs;axis=0",
  "Split;13;input split;outputs;axis=0",
  "SplitToSequence;11;input split;output_sequence;axis=0 keepdims=1",
  "Sqrt;1;X;Y;",
  "Squeeze;1;data;squeezed;",
  "Squeeze;13;data axes;squeezed;",
  "StringConcat;20;X Y;Z;",
  "StringNormalizer;10;X;Y;case_change_action=NONE is_case_sensitive=0",
  "StringSplit;20;X;Y Z;",
  "Sub;1;A B;C;broadcast=0",
  "Sub;7;A B;C;",
  "Sum;1;data_0;sum;",
  "SwiGLU;28;A B;Y;alpha=1.0",
  "Swish;24;X;Y;alpha=1.0",
  "Tan;7;input;output;",
  "Tanh;1;input;output;",
  "TensorScatter;24;past_cache update write_indices;present_cache;axis=-2 mode=linear",
  "TfIdfVectorizer;9;X;Y;",
  "ThresholdedRelu;10;X;Y;alpha=1.0",
  "Tile;1;input tiles axis;output;",
  "Tile;6;input repeats;output;",
  "TopK;1;X;Values Indices;axis=-1",
  "TopK;10;X K;Values Indices;axis=-1",
  "TopK;11;X K;Values Indices;axis=-1 largest=1 sorted=1",
  "Transpose;1;data;transposed;",
  "Trilu;14;input k;output;upper=1",
  "Unique;11;X;Y indices inverse_indices counts;sorted=1",
  "Unpack;29;X count;Y;axis=-1",
  "Unsqueeze;1;data;expanded;",
  "Unsqueeze;13;data axes;expanded;",
  "Upsample;1;X;Y;mode=nearest",
  "Upsample;9;X scales;Y;mode=nearest",
  "Where;9;condition X Y;output;",
  "Xor;1;A B;C;broadcast=0",
  "Xor;7;A B;C;",
  "ai.onnx.ml.ArrayFeatureExtractor;1;X Y;Z;",
  "ai.onnx.ml.Binarizer;1;X;Y;threshold=0.0",
  "ai.onnx.ml.CastMap;1;X;Y;cast_to=TO_FLOAT map_form=DENSE max_map=1",
  "ai.onnx.ml.CategoryMapper;1;X;Y;default_int64=-1 default_string=_Unused",
  "ai.onnx.ml.DictVectorizer;1;X;Y;",
  "ai.onnx.ml.FeatureVectorizer;1;X;Y;",
  "ai.onnx.ml.Imputer;1;X;Y;replaced_value_float=0.0 replaced_value_int64=0",
  "ai.onnx.ml.LabelEncoder;1;X;Y;default_int64=-1 default_string=_Unused",
  "ai.onnx.ml.LabelEncoder;2;X;Y;default_float=-0.0 default_int64=-1 default_string=_Unused",
  "ai.onnx.ml.LinearClassifier;1;X;Y Z;multi_class=0 post_transform=NONE",
  "ai.onnx.ml.LinearRegressor;1;X;Y;post_transform=NONE targets=1",
  "ai.onnx.ml.Normalizer;1;X;Y;norm=MAX",
  "ai.onnx.ml.OneHotEncoder;1;X;Y;zeros=1",
  "ai.onnx.ml.SVMClassifier;1;X;Y Z;kernel_type=LINEAR post_transform=NONE",
  "ai.onnx.ml.SVMRegressor;1;X;Y;kernel_type=LINEAR n_supports=0 one_class=0 post_transform=NONE",
  "ai.onnx.ml.Scaler;1;X;Y;",
  "ai.onnx.ml.TreeEnsemble;5;X;Y;aggregate_function=1 post_transform=0",
  "ai.onnx.ml.TreeEnsembleClassifier;1;X;Y Z;post_transform=NONE",
  "ai.onnx.ml.TreeEnsembleRegressor;1;X;Y;aggregate_function=SUM post_transform=NONE",
  "ai.onnx.ml.ZipMap;1;X;Z;",
  "com.microsoft.Attention;1;input weights bias mask_index past attention_bias past_sequence_length;output present;unidirectional=0",
  "com.microsoft.AttnLSTM;1;X W R B sequence_lens initial_h initial_c P QW MW V M memory_seq_lens AW;Y Y_h Y_c;direction=forward input_forget=0",
  "com.microsoft.BeamSearch;1;input_ids max_length min_length num_beams num_return_sequences length_penalty repetition_penalty vocab_mask prefix_vocab_mask attention_mask decoder_input_ids logits_processor;sequences sequences_scores scores;decoder_start_token_id=-1 early_stopping=0 model_type=0 no_repeat_ngram_size=0 vocab_size=-1",
  "com.microsoft.BiasAdd;1;X bias skip;Y;",
  "com.microsoft.BiasDropout;1;data bias residual ratio training_mode;output mask;",
  "com.microsoft.BiasGelu;1;A B;C;",
  "com.microsoft.BiasSoftmax;1;data bias;output;axis=1",
  "com.microsoft.BiasSplitGelu;1;X bias;Y;",
  "com.microsoft.BifurcationDetector;1;src_tokens cur_tokens prev_suffix_match_idx pred_tokens;tokens suffix_match_idx;max_ngram_size=3 min_ngram_size=1",
  "com.microsoft.BitmaskBiasDropout;1;data bias residual ratio training_mode;output mask;",
  "com.microsoft.BitmaskDropout;1;data ratio training_mode;output mask;",
  "com.microsoft.BranchwiseRMSNorm;1;X scale;Y;epsilon=1e-05 num_branches=0",
  "com.microsoft.CDist;1;A B;C;metric=sqeuclidean",
  "com.microsoft.CausalConvWithState;1;input weight bias past_state;output present_state state_update;activation=none channels_last=0 dilation=1 input_channel_offset=0 input_channels=0 ndim=1 state_channels_last=-1 state_length=0 state_update_capacity=0 state_window=0",
  "com.microsoft.ComplexMul;1;A B;C;",
  "com.microsoft.ComplexMulConj;1;A B;C;",
  "com.microsoft.ConvStateReplay;1;source_backing capture_backing destination_backing metadata;destination_out;",
  "com.microsoft.ConvTransposeWithDynamicPads;1;X W Pads B;Y;auto_pad=NOTSET group=1",
  "com.microsoft.CropAndResize;1;X rois batch_indices crop_size;Y;extrapolation_value=0.0 mode=bilinear",
  "com.microsoft.DecoderAttention;1;query key q_weight kv_weight bias key_padding_mask key_cache value_cache static_kv use_past has_layer_state has_key_padding_mask;output new_key_cache new_value_cache;",
  "com.microsoft.DecoderMaskedMultiHeadAttention;1;query key value mask_index attention_bias past_key past_value past_sequence_length beam_width cache_indirection bias;output present_key present_value qk;",
  "com.microsoft.DecoderMaskedSelfAttention;1;input weights bias mask_index past attention_bias past_sequence_length beam_width cache_indirection;output present;",
  "com.microsoft.DequantizeBFP;1;x shape strides;y;block_dim=-1 dtype=1",
  "com.microsoft.DequantizeLinear;1;x x_scale x_zero_point;y;",
  "com.microsoft.DequantizeWithOrder;1;input scale_input;output;",
  "com.microsoft.DynamicQuantizeLSTM;1;X W R B sequence_lens initial_h initial_c P W_scale W_zero_point R_scale R_zero_point;Y Y_h Y_c;direction=forward input_forget=0",
  "com.microsoft.DynamicQuantizeMatMul;1;A B b_scale b_zero_point bias;Y;",
  "com.microsoft.DynamicSparseAttention;1;query key value past_key past_value auxiliary_key auxiliary_value selected_indices selected_counts seqlens_k total_sequence_length cos_cache sin_cache position_ids q_norm_weight k_norm_weight head_sink committed_length key_scale value_scale;output present_key present_value validation_status;attention_mode=selected_only auxiliary_kv_shared=0 do_rotary=0 is_causal=1 local_window_size=-1 output_bf16=0 qk_norm_epsilon=1e-06 rotary_interleaved=0 rotary_offset=0 selected_kv_source=main smooth_softmax=0",
  "com.microsoft.DynamicTimeWarping;1;input;output;",
  "com.microsoft.EPContext;1;inputs;outputs;embed_mode=1 main_context=1 max_size=0",
  "com.microsoft.EmbedLayerNormalization;1;input_ids segment_ids word_embedding position_embedding segment_embedding gamma beta mask position_ids;output mask_index embedding_sum;epsilon=1e-12",
  "com.microsoft.EngramGate;1;key query value key_norm_scale query_norm_scale conv_norm_scale;output gated_value_normed;epsilon=1e-05",
  "com.microsoft.ExpandDims;1;X axis;Y;",
  "com.microsoft.FastGelu;1;X bias;Y;",
  "com.microsoft.FusedConv;1;X W B Z;Y;auto_pad=NOTSET group=1",
  "com.microsoft.FusedGemm;1;A B C;Y;alpha=1.0 beta=1.0 transA=0 transB=0",
  "com.microsoft.FusedMatMul;1;A B;Y;alpha=1.0 transA=0 transB=0 transBatchA=0 transBatchB=0",
  "com.microsoft.FusedMatMulActivation;1;A B;Y;alpha=1.0 transA=0 transB=0 transBatchA=0 transBatchB=0",
  "com.microsoft.GatedAdd;1;X Y gate gate_weight;output;",
  "com.microsoft.GatedDeltaNet;1;query key value cu_seqlens decay beta initial_state a_log dt_bias capture_count state_update_active;output final_state state_update;beta_activation=none chunk_size=64 gate_activation=none gate_lower_bound=-5.0 qk_l2_norm=0 scale=0.0 state_update_capacity=0 update_rule=gated_delta",
  "com.microsoft.GatedDeltaNetStateReplay;1;source_backing capsule_backing destination_backing metadata;destination_out;",
  "com.microsoft.GatedRMSNorm;1;X scale gate;Y;activation=silu epsilon=1e-05",
  "com.microsoft.GatedRelativePositionBias;1;query_layer query_bias rel_pos weight bias eco_a token_offset;output;",
  "com.microsoft.GatherBlockQuantized;1;data indices scales zero_points;output;bits=4 block_size=128 gather_axis=0 quantize_axis=1",
  "com.microsoft.GatherND;1;data indices;output;",
  "com.microsoft.GatherPacked;1;data indices;output;output_dtype=16",
  "com.microsoft.Gelu;1;X;Y;",
  "com.microsoft.GemmFastGelu;1;X W bias;Y;",
  "com.microsoft.GemmFloat8;1;A B C scaleA scaleB scaleY;Y;alpha=1.0 beta=0.0 dtype=1 transA=0 transB=0",
  "com.microsoft.GemmaRotaryEmbedding;1;emb q q_rot k k_rot;output1 output2;",
  "com.microsoft.GreedySearch;1;input_ids max_length min_length repetition_penalty vocab_mask prefix_vocab_mask attention_mask;sequences;decoder_start_token_id=-1 model_type=0 no_repeat_ngram_size=0 vocab_size=-1",
  "com.microsoft.GridSample;1;X Grid;Y;align_corners=0 mode=bilinear padding_mode=zeros",
  "com.microsoft.GroupNorm;1;X gamma beta;Y;channels_last=1 epsilon=1e-05",
  "com.microsoft.GroupQueryAttention;1;query key value past_key past_value seqlens_k total_sequence_length cos_cache sin_cache position_ids attention_bias head_sink k_scale v_scale q_norm_weight k_norm_weight query_seqlens;output present_key present_value output_qk;causal=1 k_quant_type=NONE local_window_size=-1 qk_norm_epsilon=1e-06 qk_output=0 sliding_window_cache=0 smooth_softmax=-1 v_quant_type=NONE",
  "com.microsoft.HyperConnectionLowRankMix;1;streams norm_scale down_weight up_weight inject_weight prev_block_output prev_post_gate;pre_output post_gate streams_out;epsilon=1e-05 gate_div=1.0 gate_mul=1.0 reduction_scale=1.0 silu_alpha=1.0",
  "com.microsoft.HyperConnectionPostMix;1;streams block_output post_mix stream_mix;output;num_branches=0",
  "com.microsoft.HyperConnectionPreMix;1;streams pre_mix;output;num_branches=0 reduction_scale=1.0",
  "com.microsoft.Inverse;1;X;Y;",
  "com.microsoft.Irfft;1;X;Y;normalized=0 onesided=1",
  "com.microsoft.IsAllFinite;1;input;output;isinf_only=0 isnan_only=0",
  "com.microsoft.LinearAttention;1;query key value past_state decay beta;output present_state;chunk_size=64 scale=0.0 state_window=0 update_rule=gated_delta",
  "com.microsoft.LinearAttentionGate;1;a dt_bias decay_scale b;decay beta;",
  "com.microsoft.LongformerAttention;1;input weight bias mask global_weight global_bias global;output;",
  "com.microsoft.MRotaryEmbedding;1;input position_ids cos_cache sin_cache;output;",
  "com.microsoft.Mamba2Verify;1;projection conv_state ssm_state conv_weight conv_bias dt_bias A_negative D norm_weight state_row;Y conv_snapshots ssm_snapshots xbc readout;d_state=128 epsilon=1e-05 head_dim=64 time_step_min=0.001",
  "com.microsoft.MatMulBlockQuantizedFp4Weight;1;A B weight_scale weight_scale_2 input_scale bias;Y;block_size=16",
  "com.microsoft.MatMulBlockQuantizedFp8Weight;1;A B b_scale a_scale bias;Y;block_size=128",
  "com.microsoft.MatMulBnb4;1;A B absmax;Y;training_mode=0 transB=1",
  "com.microsoft.MatMulFpQ4;1;A B B_shape;Y;blk_quant_type=1",
  "com.microsoft.MatMulInteger16;1;A B;Y;",
  "com.microsoft.MatMulIntegerToFloat;1;A B a_scale b_scale a_zero_point b_zero_point bias;Y;",
  "com.microsoft.MatMulNBits;1;A B scales zero_points g_idx bias;Y;accuracy_level=0 bits=4 weight_prepacked=0",
  "com.microsoft.MatMulNBitsMlp;1;A skip norm_scale gate_B gate_scales gate_bias up_B up_scales up_bias;Y input_skip_bias_sum;accuracy_level=0 bits=4 epsilon=1e-05",
  "com.microsoft.MatMulNBitsQLoRA;1;X W scales lora_A lora_A_scales lora_B lora_B_scales;Y;accuracy_level=0 bits=4 block_size=32 lora_bits=8 lora_block_size=32",
  "com.microsoft.MatMulNBitsQkv;1;A skip norm_scale q_B q_scales q_bias k_B k_scales k_bias v_B v_scales v_bias;Q K V input_skip_bias_sum;accuracy_level=0 bits=4 epsilon=1e-06",
  "com.microsoft.MatMulPacked;1;A B global_scale;Y;activation_type=none",
  "com.microsoft.MaxpoolWithMask;1;X M;Y;auto_pad=NOTSET storage_order=0",
  "com.microsoft.MoE;1;input router_probs fc1_experts_weights fc1_experts_bias fc2_experts_weights fc2_experts_bias fc3_experts_weights fc3_experts_bias;output;activation_alpha=1.0 activation_beta=0.0 activation_type=relu k=1 normalize_routing_weights=0 swiglu_fusion=0 swiglu_limit_after_activation=0 use_sparse_mixer=0",
  "com.microsoft.MoEGroupRouter;1;logits expert_bias projection_weight;router_probs selection_scores router_weights;group_topk=2 n_group=1 router_sentinel=-10000.0 topk_group=1",
  "com.microsoft.MoEPacked;1;input router_probs gate_experts_weights up_experts_weights down_experts_weights router_weights;output;activation_type=swiglu k=1 normalize_routing_weights=1 routed_scaling_factor=1.0 routing_epsilon=0.0 up_type=-1",
  "com.microsoft.MulInteger;1;A A_zero_point B B_zero_point;C;",
  "com.microsoft.MultiHeadAttention;1;query key value bias key_padding_mask attention_bias past_key past_value past_sequence_length cache_indirection;output present_key present_value qk;unidirectional=0",
  "com.microsoft.MurmurHash3;1;X;Y;positive=1 seed=0",
  "com.microsoft.NGramHashMapping;1;input_ids multipliers vocab_sizes past_ids head_offsets eos_token_id segment_ids;hash_ids present_ids;reset_on_eos=0",
  "com.microsoft.NGramRepeatBlock;1;input_ids scores;scores_out;",
  "com.microsoft.NhwcConv;1;X W B;Y;auto_pad=NOTSET group=1",
  "com.microsoft.NhwcFusedConv;1;X W B Z;Y;auto_pad=NOTSET group=1",
  "com.microsoft.NhwcMaxPool;1;x;y;auto_pad=NOTSET ceil_mode=0",
  "com.microsoft.PackedAttention;1;input weights bias token_offset cumulative_sequence_length attention_bias;output;",
  "com.microsoft.PackedMultiHeadAttention;1;query key value bias token_offset cumulative_sequence_length attention_bias;output;",
  "com.microsoft.PackedSparseAttentionIndexer;1;query key query_norm_weight key_norm_weight cos_cache sin_cache cumulative_sequence_lengths past_sequence_lengths gate position_bias head_weights position_ids past_key_state past_kv_buffer past_gate_buffer past_state_lengths state_update_capture_count state_update_active indexshare_mode merged_indices merged_counts merged_status;selected_indices selected_counts present_key_state present_kv_buffer present_gate_buffer present_state_lengths state_update indexshare_status state_status;epsilon=1e-06 indexshare_state_policy=default max_output_entries=0 state_update_capacity=0",
  "com.microsoft.PackedSparseAttentionIndexerMerge;1;base_indices base_counts base_row_indices range_starts range_ends additional_indices additional_counts;selected_indices selected_counts status;",
  "com.microsoft.Pad;1;data pads value;output;mode=constant",
  "com.microsoft.PagedAttention;1;query key value key_cache value_cache cumulative_sequence_length past_seqlens block_table cos_cache sin_cache slot_mapping head_sink q_norm_weight k_norm_weight k_scale v_scale attention_metadata;output key_cache_out value_cache_out;is_causal=1 k_quant_type=NONE kv_cache_layout=SEPARATE local_window_size=-1 v_quant_type=NONE",
  "com.microsoft.QAttention;1;input weight bias input_scale weight_scale mask_index input_zero_point weight_zero_point past;output present;unidirectional=0",
  "com.microsoft.QEmbedLayerNormalization;1;input_ids segment_ids word_embedding_quant position_embedding_quant segment_embedding gamma_quant beta_quant mask word_embedding_scale position_embedding_scale segment_embedding_scale gamma_scale beta_scale word_embedding_zero_point position_embedding_zero_point segment_embedding_zero_point gamma_zero_point beta_zero_point;layernorm_out mask_index_out;epsilon=1e-12",
  "com.microsoft.QGemm;1;A a_scale a_zero_point B b_scale b_zero_point C y_scale y_zero_point;Y;alpha=1.0 transA=0 transB=0",
  "com.microsoft.QLinearAdd;1;A A_scale A_zero_point B B_scale B_zero_point C_scale C_zero_point;C;",
  "com.microsoft.QLinearAveragePool;1;X x_scale x_zero_point y_scale y_zero_point;Y;auto_pad=NOTSET ceil_mode=0 channels_last=0 count_include_pad=0",
  "com.microsoft.QLinearConcat;1;Y_scale Y_zero_point inputs;Y;",
  "com.microsoft.QLinearConv;1;x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B;y;auto_pad=NOTSET channels_last=0 group=1",
  "com.microsoft.QLinearGlobalAveragePool;1;X x_scale x_zero_point y_scale y_zero_point;Y;channels_last=0",
  "com.microsoft.QLinearLeakyRelu;1;X X_scale X_zero_point Y_scale Y_zero_point;Y;alpha=0.01",
  "com.microsoft.QLinearMul;1;A A_scale A_zero_point B B_scale B_zero_point C_scale C_zero_point;C;",
  "com.microsoft.QLinearReduceMean;1;data data_scale data_zero_point reduced_scale reduced_zero_point;reduced;",
  "com.microsoft.QLinearSigmoid;1;X X_scale X_zero_point Y_scale Y_zero_point;Y;",
  "com.microsoft.QLinearSoftmax;1;X X_scale x_zero_point y_scale y_zero_point;Y;axis=-1",
  "com.microsoft.QLinearWhere;1;condition X x_scale x_zero_point Y y_scale y_zero_point z_scale z_zero_point;Z;",
  "com.microsoft.QMoE;1;input router_probs fc1_experts_weights fc1_scales fc1_experts_bias fc2_experts_weights fc2_scales fc2_experts_bias fc3_experts_weights fc3_scales fc3_experts_bias fc1_zero_points fc2_zero_points fc3_zero_points router_weights fc1_global_scale fc2_global_scale fc1_act_scale fc2_act_scale fc1_act_block_scale fc2_act_block_scale;output;accuracy_level=0 activation_alpha=1.0 activation_beta=0.0 activation_type=relu expert_weight_bits=4 k=1 normalize_routing_weights=0 quant_type=int swiglu_fusion=0 swiglu_limit_after_activation=0 use_sparse_mixer=0 weights_prepacked=-1",
  "com.microsoft.QOrderedAttention;1;input scale_input scale_Q_gemm scale_K_gemm scale_V_gemm Q_weight K_weight V_weight scale_Q_weight scale_K_weight scale_V_weight Q_bias K_bias V_bias scale_QKT_gemm scale_QKT_softmax scale_values_gemm mask_index past attention_bias;output;unidirectional=0",
  "com.microsoft.QOrderedGelu;1;X scale_X scale_Y;Y;",
  "com.microsoft.QOrderedLayerNormalization;1;X scale_X scale B scale_Y;Y;axis=-1 epsilon=1e-05 order_X=1 order_Y=1",
  "com.microsoft.QOrderedLongformerAttention;1;input scale_input weight scale_weight bias scale_bias scale_qkv_gemm mask global_weight scale_global_weight global_bias scale_global_gemm global scale_output;output;",
  "com.microsoft.QOrderedMatMul;1;A scale_A B scale_B scale_Y bias C scale_C;Y;",
  "com.microsoft.QuantizeBFP;1;x;y shape strides;block_dim=-1",
  "com.microsoft.QuantizeLinear;1;x y_scale y_zero_point;y;",
  "com.microsoft.QuantizeWithOrder;1;input scale_input;output;",
  "com.microsoft.QuickGelu;1;X;Y;alpha=1.702",
  "com.microsoft.RMSNormRotary;1;X scale position_ids cosine sine prefill_numerics;Y normalized_fp32;epsilon=1e-06 flatten_batch=0 input_start=0 input_width=0 output_fp16=0 use_fp32_arithmetic=1",
  "com.microsoft.Range;1;start limit delta;Y;",
  "com.microsoft.ReduceSumInteger;1;data;reduced;",
  "com.microsoft.RelativePositionBias;1;bias_table query_length key_length;output;is_bidirectional=0",
  "com.microsoft.RemovePadding;1;input sequence_token_count;output token_offset cumulated_seq_len max_seq_len;",
  "com.microsoft.RestorePadding;1;input token_offset;output;",
  "com.microsoft.Rfft;1;X;Y;normalized=0 onesided=1 signal_ndim=1",
  "com.microsoft.RotaryEmbedding;1;input position_ids cos_cache sin_cache;output;",
  "com.microsoft.RouterGateUpProj;1;X W;router activated;activation=swiglu activation_alpha=1.0 activation_beta=0.0 limit=0.0",
  "com.microsoft.SampleOp;1;X;Y;",
  "com.microsoft.Sampling;1;input_ids max_length min_length repetition_penalty vocab_mask prefix_vocab_mask attention_mask presence_mask seed;sequences filtered_logits;custom=0 decoder_start_token_id=-1 filter_value=-1e+20 min_tokens_to_keep=0 model_type=0 no_repeat_ngram_size=0 presence_penalty=0.0 temperature=1.0 top_p=0.0 vocab_size=-1",
  "com.microsoft.ScaledSiLU;1;X scale;Y;alpha=1.0",
  "com.microsoft.SkipGroupNorm;1;X gamma beta skip bias;Y S;channels_last=1 epsilon=1e-05",
  "com.microsoft.SkipLayerNormalization;1;input skip gamma beta bias;output mean inv_std_var input_skip_bias_sum;epsilon=1e-12",
  "com.microsoft.SkipSimplifiedLayerNormalization;1;input skip gamma bias;output mean inv_std_var input_skip_bias_sum;epsilon=1e-12",
  "com.microsoft.Snpe;1;inputs;outputs;",
  "com.microsoft.SparseAttention;1;query key value past_key past_value block_row_indices block_col_indices total_sequence_length key_total_sequence_lengths cos_cache sin_cache;output present_key present_value;",
  "com.microsoft.SparseAttentionIndexer;1;query key query_norm_weight key_norm_weight cos_cache sin_cache mask past_key gate position_bias head_weights position_ids past_sequence_length past_proj_buffer;selected_indices present_key present_proj_buffer;epsilon=1e-06",
  "com.microsoft.SparsePagedAttention;1;query key value key_cache value_cache cumulative_sequence_length past_seqlens block_table slot_mapping selected_indices selected_counts auxiliary_key auxiliary_value auxiliary_lengths cos_cache sin_cache head_sink q_norm_weight k_norm_weight k_scale v_scale attention_metadata;output key_cache_out value_cache_out;attention_mode=selected_only auxiliary_cache_layout=contiguous auxiliary_kv_shared=0 do_rotary=0 is_causal=1 k_quant_type=NONE local_window_size=-1 qk_norm_epsilon=1e-06 rotary_interleaved=0 rotary_offset=0 selected_kv_source=main v_quant_type=NONE",
  "com.microsoft.SparseToDenseMatMul;1;A B;Y;alpha=1.0 transA=0 transB=0",
  "com.microsoft.SpeculativePrefixCommit;1;next_tokens input_ids status ctl ctx_commit prefixes ptrs;head_c updated_ctl updated_ctx_commit;head_rows=8",
  "com.microsoft.SwiGLU;1;gate up;output;activation_alpha=1.0 activation_beta=0.0 limit=0.0 round_activation=0",
  "com.microsoft.Tokenizer;1;X;Y;",
  "com.microsoft.TorchEmbedding;1;weight indices padding_idx scale_grad_by_freq;Y;",
  "com.microsoft.TransposeMatMul;1;A B;Y;alpha=1.0 transA=0 transB=0",
  "com.microsoft.Trilu;1;X k;Y;upper=1",
  "com.microsoft.UnfoldTensor;1;input;output;dim=-1 step=1",
  "com.microsoft.Unique;1;x;y idx counts;",
  "com.microsoft.VarlenCausalConvWithState;1;input weight cumulative_sequence_length bias initial_state capture_count kernel_delta previous_mask;output final_state state_update;activation=none delta_offset=0 dilation=1 group_size=1 state_update_capacity=0",
  "com.microsoft.VarlenNGramHashMapping;1;input_ids multipliers vocab_sizes cumulative_sequence_length past_ids head_offsets eos_token_id segment_ids past_segment_ids capture_count;hash_ids present_ids present_segment_ids state_update;reset_on_eos=0 state_update_capacity=0",
  "com.microsoft.WhisperBeamSearch;1;input_ids max_length min_length num_beams num_return_sequences length_penalty repetition_penalty vocab_mask prefix_vocab_mask attention_mask decoder_input_ids logits_processor cross_qk_layer_head extra_decoding_ids temperature;sequences sequences_scores scores cross_qk non_speech_probs;decoder_start_token_id=-1 early_stopping=0 model_type=2 no_repeat_ngram_size=0 vocab_size=-1",
  "com.microsoft.WordConvEmbedding;1;Sequence W B C;Y;",
};
// NOLINTEND
